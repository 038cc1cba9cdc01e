"""Where a name or a module stands in a release that does not have it at the place asked for."""

from collections import Counter

from kb.releases.index import Index, Key, Mark, Releases

_SAMPLE = 12  # of a module's names
_MAX_NAMESAKES = 3  # a name that more modules define, such as `logger`, tells nothing


def moved_name(index: Index, module: str, name: str, had: Releases, lacks: Releases) -> str | None:
    """`had` and `lacks` are one release each."""
    items = index.items(Key.MODULE, module)
    then, now = _definers(index, name, had), _definers(index, name, lacks)
    if items.get(Mark.DEFINES + name, 0) & had:
        now -= then  # what stood beside it is a namesake
    elif not items.get(Mark.REEXPORTS + name, 0) & had or len(then) != 1:
        return None
    return now.pop() if len(now) == 1 and len(then) <= _MAX_NAMESAKES else None


def moved_module(index: Index, module: str, had: Releases, lacks: Releases) -> str | None:
    """The module to which most of its names went."""
    items = index.items(Key.MODULE, module)

    def marked(mark: Mark) -> list[str]:
        names = [item[1:] for item, having in items.items() if item[:1] == mark and having & had]
        sample = sorted(names, key=lambda name: name.startswith("_"))[:_SAMPLE]
        return [name for name in sample if len(_definers(index, name, had)) <= _MAX_NAMESAKES]

    names = marked(Mark.DEFINES) or marked(Mark.REEXPORTS)
    homes = Counter(moved_name(index, module, name, had, lacks) for name in names)
    home = next((home for home, count in homes.items() if 2 * count > len(names)), None)
    if not home or home.rpartition(".")[2] == module.rpartition(".")[2]:
        return home
    # One that stood beside it has only lent or taken some names.
    return None if index.items(Key.MODULE, home).get(Mark.EXISTS, 0) & had else home


def _definers(index: Index, name: str, release: Releases) -> set[str]:
    return {each for each, having in index.items(Key.DEFINERS, name).items() if having & release}
