"""One module of one release, before anything is known of the others."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from kb.releases.index import Key, Mark
from kb.releases.indexing.outline import Entry

Group = tuple[str, frozenset[str]]  # a key of the index, and some of its items

_CLASS_MARKS = {
    "attributes": Mark.DEFINES,
    "annotated": Mark.MAY_HAVE,
    "mentions": Mark.MAY_HAVE,
    "fields": Mark.FIELD,
    "opaque": Mark.OPAQUE,
}
_CLASS_FLAGS = {"class": Mark.EXISTS, "dataclass": Mark.DATACLASS, "forwards": Mark.OPEN}


@dataclass
class Bindings:
    defined: set[str] = field(default_factory=set)
    imported: dict[str, tuple[str, str]] = field(default_factory=dict)  # a module, and a name there
    stars: list[str] = field(default_factory=list)


class Module:
    def __init__(self, path: str, entries: Iterable[Entry]) -> None:
        self.path = path
        self.name = module_name(path)
        self.bound, self.for_checkers = Bindings(), Bindings()
        self.flags: set[str] = set()
        self.mentions: set[str] = set()
        self.exports: set[str] | None = None
        self.bases: dict[str, list[str]] = {}
        self.tables: dict[str, set[str]] = defaultdict(set)
        self.names: frozenset[str] = frozenset()  # as last linked; only stars can change them
        self._items: dict[str, set[str]] = defaultdict(set)
        for entry in entries:
            self._take(*entry)
        for name in self.bound.defined:
            self._items[Key.DEFINERS + name].add(self.name)
        self.groups: list[Group] = [(key, frozenset(each)) for key, each in self._items.items()]
        self._items.clear()

    def _take(self, kind: str, owner: str, value: str) -> None:
        bindings = self.for_checkers if kind.startswith("typing-") else self.bound
        match kind.removeprefix("typing-"):
            case "defines":
                bindings.defined.add(owner)
            case "imports":
                module, _, name = value.partition(":")
                bindings.imported[owner] = self._absolute(module), name
            case "star":
                bindings.stars.append(self._absolute(owner))
            case "deletes":
                bindings.defined.discard(owner)
                bindings.imported.pop(owner, None)
            case "all":
                self.exports = (self.exports or set()) | set(value.split())
            case "keys":
                self.tables[owner].update(value.split())
            case "base":
                self.bases[owner].append(value)
            case "signature":
                self._items[Key.SIGNATURES + owner].add(value)
            case "raises":
                anchor = value.split()[1]
                self._items[Key.RAISED + anchor].add(f"{self.path} {owner} {value}")
            case "mentions" if not owner:
                self.mentions.update(value.split())
            case _ if not owner:
                self.flags.add(kind)
            case _:
                self.bases.setdefault(owner, [])
                items = self._items[f"{Key.CLASS}{self.name}:{owner}"]
                if kind in _CLASS_FLAGS:
                    items.add(str(_CLASS_FLAGS[kind]))
                else:
                    items.update(_CLASS_MARKS[kind] + name for name in value.split())

    def _absolute(self, module: str) -> str:
        rest = module.lstrip(".")
        if not (level := len(module) - len(rest)):
            return module
        return ".".join(filter(None, (*self.path.split("/")[:-level], rest)))


def module_name(path: str) -> str:
    return path.partition(".")[0].removesuffix("/__init__").replace("/", ".")
