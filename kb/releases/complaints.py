"""Reads which name an error misses, in Python's own wordings and those that packs add."""

import builtins
import re
from collections.abc import Sequence
from typing import NamedTuple

from kb.packs import per_packs, rules_of
from kb.releases.facts import NameKind
from kb.releases.frames import Frame

_NAME = r"[^\W\d]\w{0,200}"
_DOTTED = rf"{_NAME}(?:\.{_NAME}){{0,20}}"
_QUOTE = "['\"‘’`]"
_LACKS = rf"has no attribute {_QUOTE}?(?P<name>{_NAME})\b(?!\.\w)"

_IMPORT = re.compile(
    rf"cannot import name {_QUOTE}(?P<name>{_NAME}){_QUOTE} "
    rf"from {_QUOTE}(?P<owner>{_DOTTED}){_QUOTE}(?: \((?P<path>[^()]{{1,400}})\))?"
)
_MODULE = re.compile(rf"No module named {_QUOTE}?(?P<name>{_DOTTED})(?!.*is not a package)")
_IN_MODULE = re.compile(
    rf"(?<!initialized )\bmodule {_QUOTE}?(?P<owner>{_DOTTED}){_QUOTE}? {_LACKS}"
)
_IN_CLASS = re.compile(
    rf"(?:{_QUOTE}|AttributeError: )(?P<owner>{_NAME}){_QUOTE}? (?:object )?{_LACKS}"
)
_KEYWORD = re.compile(
    rf"(?<![\w>])(?<!>\.)(?P<owner>{_DOTTED})\(\) got an unexpected keyword argument "
    rf"{_QUOTE}(?P<name>{_NAME}){_QUOTE}"
)
_CLASS_CALLED = re.compile(r"\b([A-Z]\w{0,200})\(")
_EATEN_INIT = re.compile(r"\binit(?=(?:\.py)?$)")  # Markdown takes the underscores for emphasis
_CUES = ("cannot import name", "No module named", "has no attribute", "unexpected keyword")


class Complaint(NamedTuple):
    kind: NameKind
    name: str
    owner: str = ""
    module: str = ""  # the package's, where the error tells it


def is_about_a_name(text: str) -> bool:
    return any(cue in text for cue in _CUES)


def names_an_architecture(text: str) -> bool:
    return any(pattern.search(text) for pattern, _module, _file in _architecture_rules())


def complaint_in(text: str, frames: Sequence[Frame]) -> Complaint | None:
    if not is_about_a_name(text):
        return architecture_in(text, frames[0].path if frames else "")
    if found := _IMPORT.search(text):
        owner = found["owner"]
        is_shadowed = found["path"] and not _is_file_of(owner, found["path"])
        return None if is_shadowed else Complaint("import", found["name"], owner, _top(owner))
    if found := _MODULE.search(text):
        name = found["name"]
        return Complaint("module", name, name.rpartition(".")[0], _top(name))
    if found := _IN_MODULE.search(text):
        return Complaint("import", found["name"], found["owner"], _top(found["owner"]))
    if "partially initialized" not in text and (found := _IN_CLASS.search(text)):
        is_pythons = found["owner"] == "NoneType" or hasattr(builtins, found["owner"])
        return None if is_pythons else Complaint("attribute", found["name"], found["owner"])
    if found := _KEYWORD.search(text):
        owner = _EATEN_INIT.sub("__init__", found["owner"])
        if owner == "__init__" and frames:  # before 3.10, Python leaves the class out
            called = _CLASS_CALLED.findall(frames[0].statement)
            owner = f"{called[0]}.__init__" if len(called) == 1 else owner
        return Complaint("keyword", found["name"], owner)
    return None


def architecture_in(text: str, path: str) -> Complaint | None:
    """`path` is that of the file which raised the error."""
    for pattern, module, raised_in in _architecture_rules():
        if path.endswith(raised_in) and (found := pattern.search(text)):
            return Complaint("architecture", found.groupdict().get("name") or "", module=module)
    return None


@per_packs
def _architecture_rules() -> list[tuple[re.Pattern[str], str, str]]:
    return [
        (re.compile(rule["pattern"]), rule["module"], rule.get("raised_in", ""))
        for rule in rules_of("architectures")
    ]


def _is_file_of(module: str, path: str) -> bool:
    """A script called `datasets.py`, or a bare folder of that name, hides the package."""
    stem, path = (
        module.replace(".", "/"),
        "/" + _EATEN_INIT.sub("__init__", path).replace("\\", "/"),
    )
    return path.endswith(f"/{stem}/__init__.py") or ("." in module and path.endswith(f"/{stem}.py"))


def _top(module: str) -> str:
    return module.partition(".")[0]
