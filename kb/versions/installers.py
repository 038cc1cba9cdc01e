"""Versions that a package manager only asks for, weighs or fails to get."""

import re

_LINE_REACH = 300
_COMMAND_REACH = 2000
_FAILURE_REACH = 400
_SHORTEST_REQUEST = len("wget ")

_JOINED = re.compile(rb"\\ {0,8}(?:\r\n?|\n)")
# pip3.10 install, uv add, conda create
_COMMAND = re.compile(
    rb"\b(?:pip[\d.x]{0,4}|uv|poetry|pdm|conda|(?:micro)?mamba|apt|apt-get|yum|dnf)"
    rb"(?: -[\w-]{1,20}){0,3} (?:install|create|download|add|wheel)\b"
)
# Words that make the rest of their line a request.
_ASKING = re.compile(
    rb"\b(?:cannot install|would install|(?:user|you) requested|collecting|downloading|using cached"
    rb"|distribution found|discarding|obtaining dependency|ignored the following|nothing provides"
    rb"|no versions? of|(?:failed|unable) to (?:download|build|fetch|install)|while getting"
    rb"|connection broken|install_requires|distributionnotfound|we can conclude)\b"
    rb"|\(from |\bbecause [\w-]{1,60}[=<>]=|\berror: distribution "
)
# What ends a request: "but you have torch 2.6.0", "&& python3.10 run.py"
_REPORTING = re.compile(
    rb"\b(?:but|however|you have|i have|got|found (?!for)|current(?:ly)?|successfully installed)\b"
    rb"|&&|[;!?] |(?<=\w\w)\. |(?<!constraint)\) |" + "但|当前|目前|实际|我的|我用|现在".encode()
)
# Words after a version that make it a candidate which the resolver weighs, or a failed one.
_WEIGHED = re.compile(
    rb"[\w.+-]{0,80}[`')]{0,2}(?: @ \S{1,200})? ?(?:depends on|is not a supported wheel"
    rb"|(?:can't|cannot|could not) be (?:installed|found)|(?:is|was) not (?:found|available)"
    # Only of an installed package does pip go on to say what is there in place of its need.
    rb"|requires (?![^\r\n]{0,200}(?:but you have|which is not installed))"
    + "|依赖|(?:下载|安装)失败)".encode()
)
_DOWNLOAD = re.compile(rb"://\S*\Z|\b(?:wget|curl|building wheel)\b|" + "下载".encode())
_FAILURE = re.compile(
    rb"[^\r\n]{0,200}?(?:\bfailed\b|" + "失败".encode() + rb")"
    rb"|[\s\S]*?(?:error:? [45]\d\d\b|\b404 not found|(?:unable to|could not) resolve host"
    rb"|failed: connection)"
)


def is_only_asked_for(data: bytes, start: int, end: int, *, is_file: bool) -> bool:
    if _WEIGHED.match(data, end):
        return True
    before = _command_before(data, start)
    if len(before) < _SHORTEST_REQUEST:
        return False
    line = before[-_LINE_REACH:]
    if _DOWNLOAD.search(line) and _FAILURE.match(data, end, end + _FAILURE_REACH):
        return True
    # A file that is being installed is at hand, where a name with a version is still to be found.
    requests = [*_ASKING.finditer(before, len(before) - len(line))]
    requests += [] if is_file else _COMMAND.finditer(before)
    return bool(requests) and not _REPORTING.search(before, max(each.end() for each in requests))


def _command_before(data: bytes, start: int) -> bytes:
    """The line up to `start`, with those that a backslash joins to it."""
    before = data[max(0, start - _COMMAND_REACH) : start]
    if b"\\" in before:
        before = _JOINED.sub(b" ", before)
    return before[max(before.rfind(b"\n"), before.rfind(b"\r")) + 1 :]
