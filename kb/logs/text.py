"""The logs among files, as text in blocks."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from kb.logs.decoding import encoding_of
from kb.logs.files import File, Limits, PassedOver, Place, Source, walk
from kb.logs.pictures.formats import HEAD, is_picture
from kb.logs.streams import Stream

_BLOCK = 2**20
_TELLING = 2**17  # characters by which a file is judged to be text
# Control characters that no terminal output has; compressed data is one tenth of these.
_UNPRINTABLE = bytes(set(range(1, 32)) - set(b"\a\b\t\n\v\f\r\x1b"))
_HOLE = re.compile("\0\0\0\0\0\0\0\0+")  # spelt out, the pattern is found as a plain string is


@dataclass(frozen=True)
class Text:
    """Read `blocks` before taking the next item. Only an overlong line spans two of them."""

    place: Place
    blocks: Iterator[str]
    bytes_read: Callable[[], int]
    second_reading: str | None = None  # as in `LogFile`


@dataclass(frozen=True)
class Picture(PassedOver):
    """Whoever wants its text reads `stream` before taking the next item."""

    stream: Stream


def read_texts(sources: Iterable[Source], limits: Limits) -> Iterator[Text | PassedOver]:
    for each in walk(sources, limits):
        yield _text_of(each) if isinstance(each, File) else each


def without_holes(text: str) -> str:
    """A crash, or rotation under a running writer, leaves blocks of NULs in a log."""
    return _HOLE.sub("", text) if "\0" in text else text


def is_binary(text: str) -> bool:
    data = text.encode(errors="replace")
    unprintable = len(data) - len(data.translate(None, _UNPRINTABLE))
    return unprintable > 0.03 * len(text) + 1 or data.count(0) > 0.25 * len(text)


def _text_of(file: File) -> Text | PassedOver:
    if is_picture(file.stream.peek(HEAD)):
        return Picture(file.place, "picture", file.stream)
    blocks = filter(None, map(without_holes, _decoded(file.stream)))
    first = next(blocks, "")
    if not first and file.stream.tell() > len(codecs.BOM_UTF32):
        return PassedOver(file.place, "binary")
    if not first.strip() and not file.stream.peek(1):
        return PassedOver(file.place, "empty")
    if is_binary(first[:_TELLING]):
        return PassedOver(file.place, "binary")
    text = (each.replace("\0", " ") for each in chain([first], blocks))
    return Text(file.place, text, file.stream.tell)


def _decoded(stream: Stream) -> Iterator[str]:
    """Each block tells its own encoding, as a long log may have had several writers."""
    while block := stream.peek(_BLOCK):
        encoding = encoding_of(block)
        if encoding.startswith(("utf-16", "utf-32")):
            yield from _decoded_wide(stream, encoding)
            return
        end = block.rfind(b"\n") + 1 or block.rfind(b" ") + 1 if len(block) == _BLOCK else 0
        yield stream.read(end or _BLOCK).decode(encoding, "replace")


def _decoded_wide(stream: Stream, encoding: str) -> Iterator[str]:
    """Here a line's end cannot be found in the bytes."""
    rest = ""
    for text in codecs.iterdecode(iter(lambda: stream.read(_BLOCK), b""), encoding, "replace"):
        end = text.rfind("\n") + 1 if stream.peek(1) else 0
        yield rest + text[: end or None]
        rest = text[end:] if end else ""
    yield rest
