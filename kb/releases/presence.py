"""Which releases have a name, which lack it, and where the source alone cannot tell."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from kb.releases.index import Index, Items, Key, Mark, Releases

_MAX_ANCESTORS = 200
_MAX_NAMESAKES = 40  # definitions of one name; among more, an error does not tell which is meant


@dataclass
class Presence:
    owned: Releases = 0  # those with the module, class or function that was asked for the name
    has: Releases = 0
    may_have: Releases = 0
    opaque: dict[str, Releases] = field(default_factory=lambda: defaultdict(int))

    @property
    def lacks(self) -> Releases:
        """Those that could have printed the error."""
        return self.owned & ~self.has & ~self.may_have

    @property
    def is_known(self) -> bool:
        """The error shows that a foreign base or a hook does not supply the name. But one that
        arrives just as the name goes may have taken it over."""
        if not self.has or not self.lacks or _beside(self.has) & ~self.has & self.may_have:
            return False
        return not any(
            _beside(self.has & ~having) & having & ~self.has for having in self.opaque.values()
        )


def of_module(index: Index, module: str) -> Presence:
    parent = module.rpartition(".")[0]
    own, above = index.items(Key.MODULE, module), index.items(Key.MODULE, parent)
    has = own.get(Mark.EXISTS, 0)
    if own.get(Mark.MAY_HAVE):  # compiled, so whether it is there depends on the build
        return Presence()
    built = sum(each.is_built << place for place, each in enumerate(index.releases))
    # A build writes some modules and leaves others out.
    other_kind = ~built if not has & ~built else built if not has & built else 0
    unsure = _aliased(index, module) | other_kind & index.everywhere
    return Presence(above.get(Mark.EXISTS, 0), has, unsure)


def _aliased(index: Index, module: str) -> Releases:
    """Where it has no file, and yet a package above it may serve it."""
    parent, _, last = module.rpartition(".")
    above = (index.items(Key.MODULE, each) for each in (parent, module.partition(".")[0]))
    mentioned = _union(items.get(Mark.MAY_HAVE + last, 0) for items in above)
    return mentioned & ~index.items(Key.MODULE, module).get(Mark.EXISTS, 0)


def in_module(index: Index, module: str, name: str) -> Presence:
    items = index.items(Key.MODULE, module)
    below = index.items(Key.MODULE, f"{module}.{name}")
    if below.get(Mark.MAY_HAVE):
        return Presence()
    has = _marked(items, name, Mark.DEFINES, Mark.REEXPORTS, Mark.BORROWS)
    unsure = items.get(Mark.MAY_HAVE + name, 0) | items.get(Mark.OPEN, 0)
    unsure |= _aliased(index, module)
    return Presence(items.get(Mark.EXISTS, 0), has | below.get(Mark.EXISTS, 0), unsure)


def of_architecture(index: Index, name: str) -> Presence:
    items = index.items(Key.ARCHITECTURES)
    listing = items.get(Mark.EXISTS, 0)
    return Presence(listing, items.get(Mark.DEFINES + name, 0), index.everywhere & ~listing)


def in_class(index: Index, owner: str, name: str) -> Presence:
    def of_one(place: str) -> Presence:
        found = Presence(index.items(Key.CLASS, place).get(Mark.EXISTS, 0))
        for items, within in _lineage(index, place):
            found.has |= _marked(items, name, Mark.DEFINES, Mark.FIELD) & within
            found.may_have |= (
                _marked(items, name, Mark.MAY_HAVE) | items.get(Mark.OPEN, 0)
            ) & within
            _note_opaque(found, items, within)
        return found

    return _agreed([of_one(place) for place in _classes_named(index, owner)])


def of_keyword(index: Index, function: str, keyword: str) -> Presence:
    """Python names the function that refused the keyword, so what it inherits does not count."""
    found = []
    for signature, having in index.items(Key.SIGNATURES, function).items():
        keywords = signature.split()
        found.append(Presence(having, having * (keyword in keywords), having * ("**" in keywords)))
    owner, _, method = function.rpartition(".")
    written = _union(each.owned for each in found)
    classes = _classes_named(index, owner) if owner else []
    if method == "__init__":
        found += [_among_fields(index, place, keyword, ~written) for place in classes]
    agreed = _agreed(found)
    for place in classes:  # where the class has no such method of its own, a base's is called
        inheriting = index.items(Key.CLASS, place).get(Mark.EXISTS, 0) & ~agreed.owned
        agreed.has |= inheriting & _taken_by_only_base(index, place, method, keyword)
        agreed.may_have |= inheriting
    return agreed


def _taken_by_only_base(index: Index, place: str, method: str, keyword: str) -> Releases:
    taken = once = twice = 0
    for item, having in index.items(Key.CLASS, place).items():
        if item.startswith((Mark.BASE, Mark.OPAQUE)) and ":" in item:
            once, twice = once | having, twice | once & having
        if item.startswith(Mark.BASE):
            signatures = index.items(Key.SIGNATURES, f"{item.partition(':')[2]}.{method}").items()
            taken |= having & _union(each for text, each in signatures if keyword in text.split())
    return taken & ~twice


def _among_fields(index: Index, place: str, keyword: str, among: Releases) -> Presence:
    found = Presence(index.items(Key.CLASS, place).get(Mark.DATACLASS, 0) & among)
    for items, within in _lineage(index, place):
        within &= found.owned
        named = items.get(Mark.FIELD + keyword, 0) & within
        found.has |= named & items.get(Mark.DATACLASS, 0)
        found.may_have |= named
        _note_opaque(found, items, within)
    return found


def _classes_named(index: Index, name: str) -> list[str]:
    modules = index.items(Key.DEFINERS, name)
    return [f"{module}:{name}" for module in modules] if len(modules) <= _MAX_NAMESAKES else []


def _lineage(index: Index, place: str) -> Iterator[tuple[Items, Releases]]:
    """The class and its ancestors, each with the releases in which it is one."""
    waiting = [(place, index.everywhere)]
    for _step in range(_MAX_ANCESTORS):
        if not waiting:
            return
        place, within = waiting.pop()
        items = index.items(Key.CLASS, place)
        yield items, within
        waiting += [
            (item[1:], having & within)
            for item, having in items.items()
            if item.startswith(Mark.BASE) and having & within
        ]
    yield {Mark.OPEN: index.everywhere}, index.everywhere


def _note_opaque(found: Presence, items: Items, within: Releases) -> None:
    for item, having in items.items():
        if item.startswith(Mark.OPAQUE):
            found.opaque[item] |= having & within


def _agreed(namesakes: list[Presence]) -> Presence:
    """Where two classes or functions of one name differ, the error may be about either."""
    has, lacks = _union(each.has for each in namesakes), _union(each.lacks for each in namesakes)
    unsure = _union(each.may_have & ~each.has for each in namesakes) | has & lacks
    agreed = Presence(_union(each.owned for each in namesakes), has & ~unsure, unsure)
    for each in namesakes:
        for source, having in each.opaque.items():
            agreed.opaque[source] |= having
    return agreed


def _marked(items: Items, name: str, *marks: Mark) -> Releases:
    return _union(items.get(mark + name, 0) for mark in marks)


def _union(sets: Iterator[Releases]) -> Releases:
    return reduce(or_, sets, 0)


def _beside(releases: Releases) -> Releases:
    return releases << 1 | releases >> 1
