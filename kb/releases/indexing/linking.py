"""Joins the modules of one release: star imports, lazy exports, and the bases of classes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from kb.releases.index import Key, Mark
from kb.releases.indexing.modules import Bindings, Group, Module
from kb.releases.packages import Package, is_among

_MAX_HOPS = 20
_BASES_THAT_ADD_NOTHING = frozenset({"object", "ABC", "Generic", "Protocol"})


class Linker:
    def __init__(self, package: Package, modules: Iterable[Module]) -> None:
        self._package = package
        # A package wins over a module of its name, and a compiled module over its stub.
        ranked = sorted(modules, key=lambda each: ("/__init__." in each.path, "open" in each.flags))
        self._modules = {each.name: each for each in ranked}
        self._exported_below: dict[str, set[str]] = defaultdict(set)
        for name, module in list(self._modules.items()):
            while name := name.rpartition(".")[0]:
                self._exported_below[name].update(module.exports or ())
                if name not in self._modules:
                    self._modules[name] = Module(f"{name.replace('.', '/')}/__init__.py", ())
        self._names: dict[str, dict[str, Mark]] = {}

    def groups(self) -> Iterator[Group]:
        for name, module in self._modules.items():
            is_stand_in = is_among(name, self._package.stand_ins)
            yield from () if is_stand_in else module.groups
            if not module.names or module.bound.stars or module.for_checkers.stars:
                marked = (mark + each for each, mark in self._names_in(name).items())
                module.names = frozenset((str(Mark.EXISTS), *marked))
            yield Key.MODULE + name, module.names
            if "compiled" in module.flags:
                yield Key.MODULE + name, frozenset({str(Mark.MAY_HAVE)})
            if "aliases" in module.flags:
                # Whatever its strings name may be a module that it puts in `sys.modules`.
                yield Key.MODULE + name, frozenset(Mark.MAY_HAVE + n for n in module.mentions)
            for owner, bases in () if is_stand_in else module.bases.items():
                linked = (self._base(module, owner, base) for base in bases)
                yield f"{Key.CLASS}{name}:{owner}", frozenset(filter(None, linked))
            for table, keys in module.tables.items():
                if is_among(table, self._package.architecture_tables):
                    marked = (Mark.DEFINES + each for each in keys)
                    yield str(Key.ARCHITECTURES), frozenset((str(Mark.EXISTS), *marked))

    def _names_in(self, name: str) -> dict[str, Mark]:
        """The empty name stands for all others."""
        if name not in self._names:
            module = self._modules[name]
            names = self._names[name] = {}  # a cycle of star imports sees what is bound so far
            if "open" in module.flags:
                names[""] = Mark.OPEN
            if "lazy" in module.flags:
                self._bind_lazily(module, names)
            self._bind(module.bound, names)
        return self._names[name]

    def _bind(self, bindings: Bindings, names: dict[str, Mark]) -> None:
        for source in bindings.stars:
            for name, mark in self._starred(source).items():
                if name not in names or mark is not Mark.MAY_HAVE:
                    names[name] = Mark.REEXPORTS if mark is Mark.DEFINES else mark
        for name, (source, _original) in bindings.imported.items():
            names[name] = Mark.REEXPORTS if self._is_own(source) else Mark.BORROWS
        names.update(dict.fromkeys(bindings.defined, Mark.DEFINES))

    def _is_own(self, module: str) -> bool:
        return module.partition(".")[0] == self._package.module

    def _bind_lazily(self, module: Module, names: dict[str, Mark]) -> None:
        """A name is sure where both its table and its imports for type checkers have it."""
        checked = module.for_checkers
        names.update(dict.fromkeys(module.mentions, Mark.MAY_HAVE))
        if checked.stars:
            # The table is gathered from the files below, and the star imports may lag behind.
            names.update(dict.fromkeys(self._exported_below[module.name] - {"*"}, Mark.MAY_HAVE))
        elif not module.mentions:
            names[""] = Mark.OPEN  # its table is kept elsewhere
        # Since nothing runs them, some of these lack their dot, or name a file that is gone.
        meant = (
            beside if (beside := f"{module.name}.{each}") in self._modules else each
            for each in checked.stars
        )
        stars = [each for each in meant if each in self._modules or not self._is_own(each)]
        self._bind(replace(checked, stars=stars), names)
        unlisted = {*checked.imported, *checked.defined} - module.mentions
        names.update(dict.fromkeys(unlisted, Mark.MAY_HAVE))

    def _starred(self, source: str) -> dict[str, Mark]:
        if source not in self._modules:
            return {"": Mark.OPEN}
        names, exports = dict(self._names_in(source)), self._modules[source].exports
        if exports is None:
            return {name: mark for name, mark in names.items() if not name.startswith("_")}
        listed = {name: names.get(name, Mark.MAY_HAVE) for name in exports - {"*"}}
        if "*" in exports:
            unsure = {name: Mark.MAY_HAVE if name else Mark.OPEN for name in names}
            return unsure | listed
        return listed

    def _base(self, module: Module, owner: str, base: str) -> str:
        first, *rest = base.split(".")
        if first == owner and owner in module.bound.imported:  # class Cache(Cache)
            place = self._find(*module.bound.imported[owner])
        else:
            place = self._find(module.name, first)
        for name in rest:
            place = self._find(place[0], name) if place and not place[1] else None
        if place and place[1] in self._modules[place[0]].bases:
            return f"{Mark.BASE}{place[0]}:{place[1]}"
        last = base.rpartition(".")[2]
        if last in _BASES_THAT_ADD_NOTHING:
            return ""
        source, original = module.bound.imported.get(first, ("", ""))
        return f"{Mark.OPAQUE}{source.partition('.')[0]}:{last if rest else original or last}"

    def _find(self, source: str, name: str, hops: int = 0) -> tuple[str, str] | None:
        """The module that defines a name, and its name there; that is empty for a module."""
        module = self._modules.get(source)
        if not module or hops > _MAX_HOPS:
            return None
        if not name or name in module.bases:
            return source, name
        if f"{source}.{name}" in self._modules:
            return f"{source}.{name}", ""
        for bindings in (module.bound, module.for_checkers):
            if name in bindings.imported:
                return self._find(*bindings.imported[name], hops + 1)
            for star in bindings.stars:
                if star in self._modules and name in self._names_in(star):
                    return self._find(star, name, hops + 1)
        return None
