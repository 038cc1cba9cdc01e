"""Which files are pictures, and which of those may be decoded."""

import io
import re
import warnings
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from PIL.Image import Image

Fault = Literal[
    "picture_busy",
    "picture_damaged",
    "picture_failed",
    "picture_format",
    "picture_needs_extra",
    "picture_no_text",
    "picture_too_full",
    "picture_too_large",
]

HEAD = 16
MAX_BYTES = 20 * 2**20
MAX_PIXELS = 52_000_000  # a phone's camera at its finest

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
_READ = re.compile(
    rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff|RIFF....WEBP|GIF8[79]a|BM....\0\0\0\0|II\*\0|MM\0\*",
    re.DOTALL,
)
_UNREAD = re.compile(rb"\0\0..ftyp(?:hei[cx]|mif1|avif)", re.DOTALL)


class PictureError(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


def is_picture(head: bytes) -> bool:
    return bool(_READ.match(head) or _UNREAD.match(head))


def opened(data: bytes) -> "Image":
    """Only its header is read, so that a bomb is refused before it costs anything."""
    from PIL import Image

    if _UNREAD.match(data):
        raise PictureError("picture_format")
    if len(data) > MAX_BYTES:
        raise PictureError("picture_too_large")
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(data), formats=_FORMATS)
    except Image.DecompressionBombError:
        raise PictureError("picture_too_large") from None
    except (OSError, ValueError) as error:
        raise PictureError("picture_damaged") from error
    if picture.width * picture.height > MAX_PIXELS:
        raise PictureError("picture_too_large")
    return picture
