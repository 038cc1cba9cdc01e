"""Chained exceptions. Python prints the root first, and Java and Rust print it last."""

import re

from kb.signatures.log import Log
from kb.signatures.messages import Message
from kb.signatures.thresholds import CHAIN_REACH, PROBE_FRAMES

_CAUSED_BY = re.compile(r"Caused by: ?\S")
_WHILE_HANDLING = "During handling of the above exception"
# Programs raise these to ask a question, and catch them close by.
_PROBE = re.compile(r"(?:Key|Attribute|Index|Lookup)Error\b|StopIteration\b|_?queue\.Empty\b")


def leads_deeper(log: Log, earlier: Message, later: Message) -> bool:
    """Whether the later of two neighbouring exceptions is nearer to what went wrong."""
    if later.index - earlier.index > CHAIN_REACH:
        return False
    if _CAUSED_BY.search(log.line(later.index)):
        return True
    is_handled = _WHILE_HANDLING in log.line(earlier.index + 1)
    return is_handled and bool(_PROBE.match(earlier.text)) and _is_caught_close_by(log, earlier)


def _is_caught_close_by(log: Log, exception: Message) -> bool:
    frames = 0
    for index in range(exception.index - 1, -1, -1):
        line = log.line(index)
        frames += '", line ' in line
        if frames > PROBE_FRAMES or "Traceback (most" in line:
            return frames <= PROBE_FRAMES
    return False
