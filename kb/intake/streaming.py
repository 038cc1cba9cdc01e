"""Files, folders and pipes of any size as logs, reduced while they are read."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from kb.intake.limits import MAX_STREAMED_FILES, LogRefusedError
from kb.intake.naming import Uploads, named
from kb.intake.pictures import with_pictures_read
from kb.logs.files import Limits, PassedOver, Place, Source, TooManyFilesError
from kb.logs.text import read_texts
from kb.reducing import Brief, reduce_logs


def read_streams(
    sources: Iterable[Source], brief: Callable[[], Brief], *, reads_pictures: bool = False
) -> Uploads:
    """`brief` is called only if the logs prove large."""
    read: list[tuple[Place, str | None]] = []
    passed_over: list[PassedOver] = []

    def streams() -> Iterator[tuple[str, Iterator[str]]]:
        files = read_texts(sources, Limits(MAX_STREAMED_FILES))
        for each in with_pictures_read(files, list(sources)) if reads_pictures else files:
            if isinstance(each, PassedOver):
                passed_over.append(PassedOver(each.place, each.reason))  # without its stream
            else:
                read.append((each.place, each.second_reading))
                yield "", each.blocks

    try:
        logs = reduce_logs(streams(), brief)
    except TooManyFilesError:
        raise LogRefusedError(
            _("There are more than %(limit)s files. Name the folder of the failed run only.")
            % {"limit": MAX_STREAMED_FILES}
        ) from None
    return named(
        [
            (place, replace(log, second_reading=None if log.kept else second))
            for (place, second), log in zip(read, logs, strict=True)
        ],
        passed_over,
    )
