"""URL-encoded forms that hold a whole log."""

import binascii
import re

_STRAY_PERCENT = re.compile(rb"%(?![0-9A-Fa-f]{2})")  # 100% done
_AS_QUOTED_PRINTABLE = bytes.maketrans(b"%+", b"= ")


def read_form(body: bytes, max_fields: int) -> list[tuple[bytes, bytes]]:
    """As `urllib.parse.parse_qsl`, which takes gigabytes for a large log: benchmarks/intake.py."""
    if body.count(b"&") >= max_fields:
        raise ValueError("The form has too many fields.")
    pairs = (field.partition(b"=") for field in body.split(b"&") if field)
    return [(_unquote(name), _unquote(value)) for name, _, value in pairs]


def _unquote(text: bytes) -> bytes:
    # Quoted-printable is the same code with = for %, and its decoder is written in C.
    escaped = _STRAY_PERCENT.sub(b"%25", text).replace(b"=", b"%3D")
    return binascii.a2b_qp(escaped.translate(_AS_QUOTED_PRINTABLE))
