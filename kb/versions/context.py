"""Tells what somebody has from what is required, advised or given as an example."""

import re

from kb.packs import per_packs
from kb.versions.chips import chip_pattern
from kb.versions.environment import Strength
from kb.versions.installers import is_only_asked_for

_CLAUSE_REACH = 160
_HEADING_REACH = 500
_PIP_LIST_REACH = 8000


def _any_of(*patterns: str) -> re.Pattern[bytes]:
    return re.compile("|".join(patterns).encode())


# Words that make the rest of their clause a wish: "you need to upgrade to CANN 8.5.0".
_WISH = _any_of(
    r"\b(?:requir(?:e[sd]?|ing|ements?)|needs?|must|should|recommend\w{0,5}|suggest\w{0,3}|please"
    r"|try|consider|expect(?:s|ed)?|support(?:s|ed)?|only|at least|minimum|since|until|prior to"
    r"|(?:up|down)grad(?:e|ing)|update to|(?:newer|older|later|higher|lower|greater|less) than"
    r"|(?:deprecated|removed|added|introduced|fixed|changed|available) (?:in|from|as of)"
    r"|(?:compiled|built) (?:with|against|for|w)|compatible with|depends on|starting (?:from|with)"
    r"|e\.?g|make sure|ensure|examples?|such as|if|elif|assert|default to"
    r"|wait(?:ing)? for|uninstall(?:ing|ed)?|existing installation)\b",
    # Advice, where "I installed" and the step "1. Install" are a report.
    r"(?:^|\b(?:to|or|can)) (?:re)?install ",
    "需要|需安装|应安装|要求|建议|推荐|请(?!问|求|教)|支持|必须|至少|最低|依赖于|依赖 ?$|配套的是",
    "例如|比如|示例|如果|是否|能否",
    "(?:升级|降级|更新|回退)(?:到|至)(?!了)|卸载|\\(如|高于|低于|大于|小于",
)
# Words after a version that make it a bound: "8.5.0 or higher", "3.9+", "8.0.RC1及以上".
_BOUND = _any_of(
    r"[ `*)]{0,3}(?:版本)?(?:(?:or|and) (?:higher|later|newer|above|greater|lower|earlier|below|up)"
    r"|(?:is|are) (?:required|recommended|needed)|onwards?"
    r"|(?:及|或)?(?:其)?(?:以|之)(?:上|下|后|前)|或更|开始"
    r"|[<>]=|,[<>]|(?:ms|[kmg]i?b|seconds|times)\b|倍|秒)",
    r"\+(?![\w])",
)
# Where a new clause starts. A comma after a number only continues a list.
_CLAUSE_START = _any_of(
    r"[;!?]|(?<=\w\w|\.\d)(?<!\beg)\. |(?<![\d.])(?<!example),",
    r"\b(?:but|however|found(?! for| exist)|got|detected|current(?:ly)?|you have|you are|i have"
    r"|i am|i'm|my|successfully installed)\b",
    "但|当前|目前|实际|我的|我用|现在",
)
# A closed aside or a logger's prefix: (e.g., Python 3.7.5), [executor.py:671]
_ASIDE = _any_of(r"\([^()]{0,120}\)", r"\[[^\[\]]{0,120}\]")
# A heading that makes the list under it advice: "Recommended versions:", "已验证的版本如下:"
ADVICE_HEADINGS = (
    *(
        f"{kind} {thing}"
        for kind in ("recommended", "required", "supported", "verified", "minimum")
        for thing in ("version", "environment")
    ),
    *(
        kind + joiner + thing
        for kind in ("推荐", "建议", "已验证", "验证过", "支持")
        for joiner in ("", "的")
        for thing in ("版本", "环境")
    ),
    "版本要求",
    "环境要求",
    "supporting software",
    "requirements:",
    "prerequisites",
    "| requirement",
    "cat requirements",
    "dependencies = [",
    "install_requires",
    "not available from current channels",
)
_HEADING_END = _any_of(r"[^\r\n\d]{0,60}[\r\n]")
# What ends such a list: "## Logs", "My environment"
_ADVICE_END = _any_of(
    r"[\r\n]#|\b(?:my|current|actual|installed|error)\b|我的|当前|实际|报错|\w-smi",
    r"[\r\n](?:\$ |\s{0,8}\])|\bpip3? (?:list|freeze|show)",
)
_LIST_MARK = _any_of(r"[\s>*`|#\d.,)-]{0,40}")  # "- **", "2. "
_IN_USE = _any_of("current|actual|当前|实际")  # does not match the current device Ascend310P3
_COLUMNS = _any_of(r"[ \t]{2,100}")  # torch      2.1.0
_FOLDER_GAP = _any_of(r"[-_]?")  # /vllm-0.9.1/
_FILE_ENDING = _any_of(r"[\w.+-]{0,100}\.(?:whl|run|tar|zip)")  # -cp310-linux_aarch64.whl
# Code and names that only look like statements. An environment's says what it was once meant for.
_LOOK_ALIKE = _any_of(
    r"(?<=\()[\w.-]{1,40}\) \[?[\w-]{1,32}@",  # (torch2.1) [root@host ~]#
    r"(?<=envs/)",  # /envs/torch2.1/lib
    r"""(?<=[=!]= ["'])""",  # soc == "Ascend910B"
    r"(?<=dockerfile: )|(?<=context: )",  # transferring context: 910B
)


@per_packs
def _chip_choices() -> re.Pattern[bytes]:
    """Chips in a row are a list of choices: ascend910b1;ascend910b2, 310P/910B"""
    chip = chip_pattern("?:")
    return _any_of(rf"""(?:{chip})["']?[;,/] ?["']?{chip}""")


def line_before(data: bytes, start: int, reach: int = _CLAUSE_REACH) -> bytes:
    before = data[max(0, start - reach) : start]
    return before[max(before.rfind(b"\n"), before.rfind(b"\r")) + 1 :]


def is_wish(data: bytes, start: int, end: int) -> bool:
    """Whether the words around data[start:end] make it anything but a version in use."""
    if _BOUND.match(data, end) or _LOOK_ALIKE.match(data, start):
        return True
    is_file = _FILE_ENDING.match(data, end) is not None
    if is_only_asked_for(data, start, end, is_file=is_file):
        return True
    before = line_before(data, start)
    if not _WISH.search(before) and b"install " not in before:
        return False
    if is_file:
        # A file that is being installed is no requirement.
        before = before.replace(b"install ", b"")
    clause = _CLAUSE_START.split(_ASIDE.sub(b"", before))[-1]
    return _WISH.search(clause) is not None


def is_among_choices(data: bytes, start: int, end: int) -> bool:
    return _chip_choices().search(data, max(0, start - 24), end + 24) is not None


def is_under_advice(data: bytes, heading: int, start: int) -> bool:
    """Whether `start` is in the list under the last of the ADVICE_HEADINGS, at `heading`."""
    if not 0 < start - heading < _HEADING_REACH:
        return False
    line = _HEADING_END.match(data, heading)
    return line is not None and not _ADVICE_END.search(data, line.end() - 1, start)


def strength_of(data: bytes, found: re.Match[bytes]) -> Strength:
    """How far to trust a name followed by a version."""
    gap = found.groupdict().get("gap", b" ")
    start, end = found.span()
    before = line_before(data, start)
    if _COLUMNS.fullmatch(gap) or before.endswith((b"[pip3] ", b"[pip] ", b"you have ")):
        return Strength.PRINTED
    if _FOLDER_GAP.fullmatch(gap):
        if b"successfully installed " in line_before(data, start, _PIP_LIST_REACH):
            return Strength.PRINTED
        if _FILE_ENDING.match(data, end):
            return Strength.MENTIONED
        if before.endswith((b"/", b"(")) or data.startswith((b"/", b")"), end):
            return Strength.PATH
    if before.endswith(b"/"):
        return Strength.MENTIONED
    listed = b":" in gap or _LIST_MARK.fullmatch(before) or _IN_USE.search(before[-40:])
    return Strength.LISTED if listed else Strength.MENTIONED
