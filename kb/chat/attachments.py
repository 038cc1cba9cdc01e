"""Fetches a message's files and pictures, within bounds, and names those that it did not get."""

import io
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import IO

from django.conf import settings
from django.utils.translation import gettext as _

from kb.chat.calls import describe
from kb.chat.messages import Attachment
from kb.intake import LogTooLargeError
from kb.intake.pictures import MAX_PICTURES
from kb.presentation.labels import labelled

logger = logging.getLogger(__name__)

MAX_DOWNLOADS = 20

# Given the bytes that are left, it gives the name that came with the file, if any, and the file.
Download = Callable[[Attachment, int], tuple[str, bytes]]


@dataclass
class Fetched:
    uploads: list[tuple[str, IO[bytes]]] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)


def fetch_all(attachments: Sequence[Attachment], download: Download, text: str = "") -> Fetched:
    """They share the limit of one log with the `text`."""
    fetched, pictures = Fetched(), 0
    room = settings.FAULTBOOK_MAX_LOG_BYTES - len(text.encode(errors="replace"))
    # Files first, as a picture is the poorer copy of a log.
    for number, each in enumerate(sorted(attachments, key=lambda each: each.is_picture), 1):
        pictures += each.is_picture
        name = each.name or (f"picture-{pictures}" if each.is_picture else f"file-{number}")
        if number > MAX_DOWNLOADS or pictures > MAX_PICTURES:
            why = _("A message may have %(files)s files, of which %(pictures)s pictures.")
            fetched.lost.append(
                labelled(name, why % {"files": MAX_DOWNLOADS, "pictures": MAX_PICTURES})
            )
            continue
        try:
            sent_name, data = download(each, room)
        except LogTooLargeError as refusal:
            fetched.lost.append(labelled(name, str(refusal)))
        except Exception as error:
            logger.warning("A file was not downloaded: %s", describe(error))
            fetched.lost.append(_("%(name)s could not be downloaded. Try again.") % {"name": name})
        else:
            room -= len(data)
            fetched.uploads.append((sent_name or name, io.BytesIO(data)))
    return fetched
