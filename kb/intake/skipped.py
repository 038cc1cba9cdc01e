"""The files that were passed over, and how a user is told."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from kb.intake.pictures import MAX_PICTURES
from kb.logs.files import Reason
from kb.logs.pictures.formats import MAX_BYTES, MAX_PIXELS

_SENTENCES = {
    "binary": _("%(name)s is a binary file, not a text log."),
    "cut_off": _("%(name)s is cut off or damaged. Only what came before that point was read."),
    "empty": _("%(name)s is empty."),
    "encrypted": _("%(name)s is encrypted. Pack it again without a password."),
    "link": _("%(name)s is only a link to another file."),
    "picture": _("%(name)s is a picture among logs. Send it by itself to have it read."),
    "picture_busy": _("%(name)s was not read, as other pictures are being read. Try again soon."),
    "picture_damaged": _("%(name)s is a damaged picture."),
    "picture_failed": _("%(name)s made the picture reader fail. Faultbook's log says why."),
    "picture_format": _("%(name)s is a HEIC or AVIF picture. Save it as PNG or JPEG."),
    "picture_needs_extra": _(
        "%(name)s is a picture. Paste its text, or have Faultbook installed with the extra "
        "that reads pictures: pip install '.[ocr]' in its checkout."
    ),
    "picture_no_text": _("%(name)s is a picture in which no text was found."),
    "picture_too_full": _("%(name)s has too much text to read in time. Crop it to the error."),
    "picture_too_large": _(
        "%(name)s is larger than a picture may be: %(megapixels)s megapixels and %(size)s MiB. "
        "Crop it to the error."
    ),
    "picture_too_many": _("%(name)s was not read: a question may have %(pictures)s pictures."),
    "other_run": _("%(name)s was not read: it may belong to another run."),
    "special": _("%(name)s is a device, a pipe or a socket, not a file."),
    "thinned": _(
        "%(name)s could not be read in full, so a line that matters may have been missed."
    ),
    "too_deep": _("%(name)s is inside too many archives. Unpack it first."),
    "unreadable": _("%(name)s cannot be opened."),
    "unsupported": _(
        "%(name)s is packed in a way that is not read, such as 7z or RAR. "
        "Unpack it, or pack it as .zip or .tar.gz."
    ),
}
_LIMITS = {"megapixels": MAX_PIXELS // 10**6, "size": MAX_BYTES // 2**20, "pictures": MAX_PICTURES}


@dataclass(frozen=True)
class Skipped:
    file: str
    reason: Reason


def describe_skipped(skipped: Skipped) -> str:
    """A whole sentence that names the file, in the active language."""
    return _SENTENCES[skipped.reason] % {"name": skipped.file or _("The input"), **_LIMITS}
