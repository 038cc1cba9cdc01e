"""The frames of the Python traceback that ends in an error."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from kb.signatures.lines import strip_terminal_codes

REACH = 40  # lines above the error

_FUNCTION = r"(?:\w{1,200}\.){0,4}([\w<>]{1,200})"
_FRAMES = (
    re.compile(rf'File "([^"]{{1,400}})", line \d{{1,7}},? in {_FUNCTION}'),
    # A notebook: File /a/b.py:3, in C.f(x); at a module's top level it names no function
    re.compile(rf"^File (\S.{{0,400}}?):\d{{1,7}}(?:, in {_FUNCTION}|\s*$)"),
    re.compile(rf"^(Cell In ?\[\d+\]), line \d+(?:, in {_FUNCTION})?"),
    # pytest: a/b.py:3: in f; an older notebook: /a/b.py in f(x)
    re.compile(rf"^(\S{{1,400}}\.py|<ipython\S{{1,80}})(?::\d{{1,7}}:)? in {_FUNCTION}"),
)
_START = re.compile(r"Traceback \(most recent|\w(?:Error|Exception): ")
_ONLY_CONTEXT = re.compile(r" {1,8}\d{1,7}(?: |$)")  # a notebook's lines around the one with -->
_MAX_LINE = 1000


class Frame(NamedTuple):
    path: str
    function: str
    statement: str
    distance: int  # in lines, from the error


def frames_in(above: Iterable[str]) -> list[Frame]:
    """The innermost first. `above` gives the lines upwards from the error."""
    frames, statement = [], ""
    for distance, whole in enumerate(above, 1):
        line = strip_terminal_codes(whole[:_MAX_LINE]).rstrip()
        if found := next(filter(None, (each.search(line) for each in _FRAMES)), None):
            path = found[1].replace("\\", "/")
            frames.append(Frame(path, found[2] or "<module>", statement, distance))
            statement = ""
        elif _START.search(line):
            break
        elif not _ONLY_CONTEXT.match(line):
            statement = f"{line} {statement}"
    return frames
