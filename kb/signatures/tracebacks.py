"""Finds the exception in which a traceback ends by its place, since it may have any name."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice

from kb.signatures.formats import strip_prefix
from kb.signatures.thresholds import MAX_TRACEBACKS, STATEMENT_REACH

# No other frame follows within a statement and the marks under it.
_LAST_FRAME = re.compile(
    r'", line \d{1,6}, in [^\n]{1,200}+\n(?!(?:[^\n]*+\n){0,2}[^\n]*?", line )'
)
# queue.Empty; socket.timeout: timed out; f.<locals>.Stop
_EXCEPTION = re.compile(r"(?P<name>[A-Za-z_]\w{0,80}(?:\.(?:<locals>|\w{1,80})){0,12})(?:: |:?$)")
_CLASS_NAME = re.compile(r"\.|[a-z\d][A-Z]|[A-Z]{2}[a-z]")
_FILE_NAME = re.compile(r"\.(?:py|sh|log|txt|json|ya?ml|\d+)$")
_LINE = re.compile(r"[^\n]+")


def traceback_ends(text: str) -> Iterator[int]:
    """Where those lines start, for the first and the last tracebacks of a text."""
    frames = _LAST_FRAME.finditer(text)
    for frame in [*islice(frames, MAX_TRACEBACKS), *deque(frames, MAX_TRACEBACKS)]:
        if (end := _end_after(text, frame)) is not None:
            yield end


def _end_after(text: str, frame: re.Match[str]) -> int | None:
    frame_line = text[text.rfind("\n", 0, frame.start()) + 1 : frame.end()]
    depth, statement = _depth(strip_prefix(frame_line)[0]), ""
    for line in islice(_LINE.finditer(text, frame.end()), STATEMENT_REACH):
        prefix, body = strip_prefix(line[0])
        if _depth(prefix) > depth or not body.strip("~^ "):
            statement += body
        elif not statement and _depth(prefix) == depth and 'File "<' not in frame_line:
            statement = body  # a forum has dropped the indentation
        else:
            return line.start() if _is_exception(body, statement) else None
    return None


def _depth(prefix: str) -> int:
    return len(prefix) - len(prefix.rstrip())


def _is_exception(body: str, statement: str) -> bool:
    """What follows a stack that was only printed, or cut off, may be "Epoch: 3" or "Done"."""
    found = _EXCEPTION.match(body)
    if not found or _FILE_NAME.search(found["name"]):
        return False
    return bool(_CLASS_NAME.search(found["name"])) or f"raise {found['name']}" in statement
