"""What files' paths tell of the processes that wrote them, by the packs' `worker_paths.yaml`."""

import re
from collections.abc import Iterable, Mapping
from itertools import takewhile

from kb.jobs.remarks import named_in
from kb.signatures.rules import compiled

PATH_FACTS = frozenset({"rank", "local", "pid", "device", "host", "attempt", "run"})
PATH_FACTS |= {"output", "errors"}  # where a process writes its errors to a file apart

_rules = compiled("worker_paths")
_ARCHIVE_ENDING = re.compile(r"(?:\.tar(?:\.\w{1,4})?|\.t[gx]z|\.zip)(?=/)|\.(?:gz|xz|bz2|zst)$")


def read_path(name: str) -> tuple[dict[str, str], list[str]]:
    """Its facts, and the folders that no rule accounts for."""
    path = _ARCHIVE_ENDING.sub("", name.replace("\\", "/"))
    facts: dict[str, str] = {}
    rest = path
    for _, pattern in _rules() if name else ():
        for found in reversed(list(pattern.finditer(path))):  # the innermost says most
            facts = named_in(found) | facts
            start, end = found.span()
            rest = rest[:start] + re.sub("[^/]", "\0", found[0]) + rest[end:]
    folders = rest.split("/")[:-1]
    return facts, [each for each in folders if each.strip(".") and "\0" not in each]


def read_paths(names: Iterable[str]) -> Mapping[str, dict[str, str]]:
    """Where no rule finds a host, it is the first folder in which the paths differ."""
    read = {name: read_path(name) for name in names}
    # A process's ID means something only on a host, so its folder is taken for one.
    by_pid = [folders for facts, folders in read.values() if "pid" in facts]
    deciding = by_pid or [folders for _, folders in read.values() if folders]
    levels = zip(*deciding, strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    if len({tuple(each) for each in deciding}) == 1:
        shared -= bool(by_pid and shared)
    elif not by_pid and not _are_alike(read, shared):
        return {name: facts for name, (facts, _) in read.items()}
    for facts, folders in read.values():
        if len(folders) > shared and (not by_pid or folders[:shared] == by_pid[0][:shared]):
            facts.setdefault("host", folders[shared])
    return {name: facts for name, (facts, _) in read.items()}


def _are_alike(read: Mapping[str, tuple[dict[str, str], list[str]]], depth: int) -> bool:
    """Hosts' folders hold files of like names; `configs/` and `results/` do not."""
    holders: dict[str, str] = {}
    for name, (_, folders) in read.items():
        form = re.sub(r"\d+", "", name.rpartition("/")[2])
        if len(folders) > depth and holders.setdefault(form, folders[depth]) != folders[depth]:
            return True
    return False
