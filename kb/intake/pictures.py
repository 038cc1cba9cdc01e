"""Which pictures among a question's files are read: those that were meant as its log."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from django.conf import settings

from kb.logs.files import Folder, PassedOver, Place, Source
from kb.logs.pictures.formats import MAX_BYTES, PictureError
from kb.logs.text import Picture, Text

MAX_PICTURES = 4


def with_pictures_read(
    files: Iterable[Text | PassedOver], sources: Sequence[Source]
) -> Iterator[Text | PassedOver]:
    """Pictures come last. One in a folder or an archive, beside logs, is likely a loss curve."""
    named = {each.as_posix() for each in sources if isinstance(each, Path)}
    has_folders = any(isinstance(each, Folder) for each in sources)
    given: list[tuple[Place, bytes | None]] = []
    found: list[tuple[Place, bytes | None]] = []
    has_logs = False
    for each in files:
        if not isinstance(each, Picture):
            # What was typed beside them has no name, and may be only a caption.
            has_logs |= isinstance(each, Text) and bool(each.place.name)
            yield each
            continue
        place = each.place
        is_loose = "/" not in place.path and not has_folders
        is_given = not place.archives and (is_loose or place.path in named)
        held = given if is_given else found
        is_wanted = len(held) < MAX_PICTURES and (is_given or not has_logs)
        held.append((place, each.stream.read(MAX_BYTES + 1) if is_wanted else None))
    if has_logs:
        yield from (PassedOver(place, "picture") for place, _data in found)
        found = []
    yield from _read([*given, *found])


def _read(pictures: Sequence[tuple[Place, bytes | None]]) -> Iterator[Text | PassedOver]:
    if not pictures:
        return
    from kb.logs.pictures.reading import read_picture  # here, as most questions have none

    is_busy = False
    for number, (place, data) in enumerate(pictures):
        if data is None or number >= MAX_PICTURES:
            yield PassedOver(place, "picture_too_many")
        elif is_busy:
            yield PassedOver(place, "picture_busy")
        else:
            try:
                log = read_picture(data, settings.FAULTBOOK_DATA)
            except PictureError as error:
                is_busy = error.fault == "picture_busy"
                yield PassedOver(place, error.fault)
            else:
                yield Text(place, iter([log.text]), log.text.__len__, log.second_reading)
