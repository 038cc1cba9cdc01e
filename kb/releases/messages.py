"""The fact about a message that an indexed package raises."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote

from kb.releases.callers import path_within
from kb.releases.facts import MessageFact
from kb.releases.frames import Frame
from kb.releases.index import Key, Releases
from kb.releases.packages import Package, component_of, indexed_packages
from kb.releases.spans import newest, releases_like, spans_of, version_of
from kb.releases.wordings import MIN_WORDS, anchors_in, words_matched, words_of
from kb.signatures.wrappers import wordings

_MIN_WORDS_WITHOUT_FRAME = 9
_RAISED = re.compile(r"\b([A-Z]\w{0,80}(?:Error|Exception)|Exception): (.+)")
_ITEM = re.compile(r"(\S+) (\S+) (\S+) (\w+(?: [0-9]{1,2}:\w+)+)")


class _Place(NamedTuple):
    words: int
    package: Package
    path: str
    function: str
    having: Releases


def is_raised(text: str) -> bool:
    return bool(_RAISED.search(text))


def message_fact(
    text: str, frames: Sequence[Frame], versions: Mapping[str, str]
) -> MessageFact | None:
    raised, frame = _RAISED.search(text), next(iter(frames), None)
    words = words_of(raised[2]) if raised else []
    needed = MIN_WORDS if frame else _MIN_WORDS_WITHOUT_FRAME
    if not raised or len(words) < needed:
        return None
    # Where a wrapper is raised tells nothing of the error that it quotes.
    if any(covered.start == 0 for _rule, covered in wordings()["wrappers"].hits(words)):
        return None
    places: list[_Place] = []
    for package in indexed_packages().values():
        # Code gets copied, so a frame elsewhere means that the message is someone else's.
        if not frame or path_within(package, frame.path):
            places += _places(package, raised[1], words)
    most = max([needed, *(each.words for each in places)])
    places = [each for each in places if each.words == most]
    if len({each.package.name for each in places}) != 1:
        return None
    package = places[0].package
    index, component = package.index, component_of(package.name)
    version, having = versions.get(component, ""), 0
    for each in places:
        having |= each.having
    users = releases_like(index, component, version)
    if frame:
        places = [each for each in places if each.path == path_within(package, frame.path)]
        named = [each for each in places if each.function.rpartition(".")[2] == frame.function]
        places = named or places
    release = newest(max((each.having & users for each in places), default=0))
    if not release:
        return None
    # With nothing to tell the release by, a function of another release is as likely.
    names = {each.function.rpartition(".")[2] for each in places if each.having & users}
    places = [each for each in places if each.having & release]
    paths, functions = {each.path for each in places}, {each.function for each in places}
    path = places[0].path if len(paths) == 1 and (frame or len(names) == 1) else ""
    return MessageFact(
        package=package.name,
        present=tuple(span for _having, span in spans_of(index, having)),
        version=version,
        has_parallel_series=package.has_parallel_series,
        lines_read=frame.distance if frame else 0,
        path=path,
        function=places[0].function if path and len(functions) == len(names) == 1 else "",
        url=_link(package, version_of(index, release), path),
        release=version_of(index, release),
    )


def _places(package: Package, exception: str, words: list[str]) -> Iterator[_Place]:
    index = package.index
    for anchor in sorted(anchors_in(words) & index.anchors):
        for item, having in index.items(Key.RAISED, anchor).items():
            found = _ITEM.fullmatch(item)
            if found and found[3] == exception and (count := words_matched(found[4], words)):
                yield _Place(count, package, found[1], found[2], having)


def _link(package: Package, version: str, path: str) -> str:
    if not path or not package.link.startswith(("https://", "http://")):
        return ""
    return package.link.replace("{version}", quote(version)).replace("{path}", quote(path))
