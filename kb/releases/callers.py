"""Whose code asked for the name."""

import re
from collections.abc import Sequence

from kb.releases.complaints import Complaint
from kb.releases.facts import Caller
from kb.releases.frames import Frame
from kb.releases.index import Key
from kb.releases.packages import Package, indexed_packages
from kb.versions.components import components

_INSTALLED = re.compile(r".*/(?:site-packages|dist-packages)/([A-Za-z]\w{0,60})/")
# LLaMA-Factory/src/llamafactory/, verl/verl/
_IN_CLONE = re.compile(r"/(?:src|(\w{1,60})(?=/\1/))(?=/(?P<name>\w{1,60})/)")
_FILE = re.compile(r"(?:^|/)([\w.-]{1,80}\.py)$")
_HOOKS = ("__getattr__", "__getattribute__")
_IMPORTERS = ("import_module", "_get_module")


def calling_frame(complaint: Complaint, frames: Sequence[Frame]) -> Frame | None:
    """The innermost frame that does more than hand the request on."""
    if complaint.kind == "architecture":
        return None  # the model's files ask for it
    for frame in frames:
        is_relay = complaint.kind == "keyword" and "**" in frame.statement
        if is_relay and complaint.name not in frame.statement:
            if "*args" not in frame.statement:
                return None  # the keywords may come from anywhere, such as a file of settings
        elif frame.function not in (*_HOOKS, *_IMPORTERS) and "<frozen " not in frame.path:
            return frame
    return None


def caller_at(frame: Frame) -> Caller | None:
    if found := _INSTALLED.match(frame.path):
        return Caller(found[1], is_package=True)
    for package in indexed_packages().values():
        if path_within(package, frame.path):
            return Caller(package.module, is_package=True)
    for found in _IN_CLONE.finditer(frame.path):
        if found["name"] in components():
            return Caller(found["name"], is_package=True)
    found = _FILE.search(frame.path)
    return Caller(found[1], is_package=False) if found else None


def path_within(package: Package, path: str) -> str:
    """From the package's folder down, if that is one of its files; else empty."""
    parts = path.split("/")
    for at, part in enumerate(parts[:-1]):
        if part == package.module:
            module = ".".join(parts[at:]).removesuffix(".py").removesuffix(".__init__")
            if package.index.items(Key.MODULE, module):
                return "/".join(parts[at:])
    return ""
