"""Sets of indexed releases, as versions."""

from itertools import groupby

from packaging.version import InvalidVersion, Version

from kb.releases.facts import Span
from kb.releases.index import DamagedIndex, Index, Releases
from kb.versions.order import place


def spans_of(index: Index, having: Releases) -> list[tuple[Releases, Span]]:
    releases, spans = index.releases, []
    for is_in, group in groupby(range(len(releases)), lambda at: having >> at & 1):
        if is_in:
            run = list(group)
            first, after = releases[run[0]], next(iter(releases[run[-1] + 1 :]), None)
            span = Span(
                first=first.version,
                last=releases[run[-1]].version,
                before=releases[run[0] - 1].version if run[0] else None,
                after=after.version if after else None,
                has_gap_before=first.follows_gap,
                has_gap_after=bool(after and after.follows_gap),
            )
            spans.append((sum(1 << at for at in run), span))
    return spans


def releases_like(index: Index, component: str, version: str) -> Releases:
    """The indexed releases that a version may be; for one that is not indexed, its neighbours."""
    stretch = place(component, version) if version else None
    if stretch is None:
        return index.everywhere
    try:
        versions = [Version(each.version) for each in index.releases]
    except InvalidVersion as error:
        raise DamagedIndex(str(error)) from error
    inside = sum(1 << at for at, each in enumerate(versions) if stretch.low <= each <= stretch.high)
    older = sum(each < stretch.low for each in versions)
    return inside or (3 << older >> 1) & index.everywhere


def oldest(releases: Releases) -> Releases:
    return releases & -releases


def newest(releases: Releases) -> Releases:
    return 1 << releases.bit_length() >> 1


def version_of(index: Index, release: Releases) -> str:
    return index.releases[release.bit_length() - 1].version
