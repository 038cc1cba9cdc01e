"""Paths as packs write them, with `$VARIABLES` and `~`."""

import re
from collections.abc import Callable, Mapping

_VARIABLE = re.compile(r"^~(?=/|$)|\$(\w+)")


def expanded(path: str, environment: Mapping[str, str], escape: Callable[[str], str] = str) -> str:
    """Empty if it names a variable that is not set."""
    if not all(environment.get(each[1] or "HOME") for each in _VARIABLE.finditer(path)):
        return ""
    return _VARIABLE.sub(lambda each: escape(environment[each[1] or "HOME"]), path)
