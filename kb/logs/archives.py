"""What compressed files, tars and zips hold, as chunks of bounded size. Nothing is extracted."""

import bz2
import copy
import gzip
import io
import lzma
import os
import re
import struct
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from itertools import chain
from typing import IO, Any, Literal, cast

from kb.logs.decoding import decode, encoding_of
from kb.logs.streams import CHUNK, Stream, chunks_of, next_bytes

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# What the libraries raise for data that is cut off or corrupt.
FAULTS = (
    *(EOFError, OSError, RuntimeError, ValueError, OverflowError, struct.error),
    *(lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error, zstd.ZstdError),
)
HEAD = 512  # the bytes that tell a format
UNREAD_FORMATS = (b"7z\xbc\xaf\x27\x1c", b"Rar!\x1a\x07", b"\x04\x22\x4d\x18", b"\x1f\x9d")

# A member's path, and its content or why it has none. A folder has neither.
Member = tuple[str, Iterator[bytes] | Literal["link", "special", "encrypted", "unsupported"] | None]
Counted = Callable[[Iterator[bytes]], Iterator[bytes]]

_COMPRESSIONS: dict[bytes, Callable[[Any], io.BufferedIOBase]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](?:1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\0|\x5d\0\0": lzma.open,
    rb"\x28\xb5\x2f\xfd|[P-_]\x2a\x4d\x18": zstd.open,
}
_LARGEST_TAR_HEADER = 2**16
_ZIP_ENTRY = b"PK\x03\x04"
_ZIP_HEADER = struct.Struct("<6xHH8xIIHH")
_ENCRYPTED, _LZMA_MARKS_END, _SIZE_FOLLOWS, _NAME_IS_UTF_8 = 1, 2, 8, 0x800
# Stored, and the methods whose data is a compressed file of its own: bzip2, Zstandard, xz.
_SELF_CONTAINED = (zipfile.ZIP_STORED, zipfile.ZIP_BZIP2, 93, 95)


def decompressed(stream: Stream) -> Iterator[bytes] | None:
    """None where the stream is not compressed."""
    head = stream.peek(HEAD)
    for magic, open_file in _COMPRESSIONS.items():
        if re.match(magic, head):
            # `read` would drop what it had gathered when the data stops short.
            return chunks_of(open_file(stream).read1)
    return None


def is_tar(head: bytes) -> bool:
    try:
        tarfile.TarInfo.frombuf(head, "utf-8", "replace")  # checks the header's sum
    except tarfile.HeaderError:
        return False
    return True


def is_zip(head: bytes) -> bool:
    return head.startswith((_ZIP_ENTRY, b"PK\x05\x06"))


def readable_name(name: str) -> str:
    """Of a name that Python kept undecoded, as it does with GBK."""
    return decode(os.fsencode(name)) if re.search("[\udc80-\udcff]", name) else name


class _TarHeaders:
    """Lets tarfile read the headers only: its own members lose their end in a cut-off tar."""

    def __init__(self, stream: Stream) -> None:
        self._stream, self.tell = stream, stream.tell
        self.last_read = b""

    def read(self, size: int) -> bytes:
        if not 0 <= size <= _LARGEST_TAR_HEADER:
            raise tarfile.ReadError
        self.last_read = self._stream.read(size)
        return self.last_read

    def seek(self, position: int) -> None:
        if position < self.tell():
            raise tarfile.ReadError
        for _ in next_bytes(self._stream, position - self.tell()):
            pass


def tar_members(stream: Stream) -> Iterator[Member]:
    headers = _TarHeaders(stream)
    with tarfile.open(fileobj=cast(IO[bytes], headers), mode="r:", encoding="utf-8") as archive:
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or memory grows with the tar
            name = readable_name(entry.name)
            if entry.isfile():
                # A sparse file is stored without its blocks of NULs, which no reader wants.
                parts = cast("list[tuple[int, int]] | None", entry.sparse) or [(0, entry.size)]
                yield name, next_bytes(stream, sum(size for _, size in parts))
            elif entry.isdir():
                yield name, None
            else:
                yield name, "link" if entry.issym() or entry.islnk() else "special"
    # tarfile takes a missing or broken header for the end.
    if headers.last_read != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError
    stream.skip_rest()


def zip_members(file: IO[bytes], counted: Counted) -> Iterator[Member]:
    """All that is inflated passes through `counted`, which may raise to stop a bomb."""
    start = file.tell()
    try:
        archive = zipfile.ZipFile(file)
        # The end of a cut-off zip may be that of a zip inside it.
        if min((each.header_offset for each in archive.infolist()), default=start) != start:
            raise zipfile.BadZipFile
    except FAULTS:
        file.seek(start)
        yield from _members_without_directory(file, counted)
        raise
    with archive:
        entries = archive.infolist()
        # Windows writes names in the local code page; together they tell it better than singly.
        unmarked = {
            each: each.orig_filename.encode("cp437")
            for each in entries
            if not each.flag_bits & _NAME_IS_UTF_8
        }
        encoding = encoding_of(b" ".join(unmarked.values()))
        for entry in entries:
            name = unmarked[entry].decode(encoding, "replace") if entry in unmarked else None
            yield _zip_member(name or entry.filename, entry, counted(_zip_content(archive, entry)))


def _zip_member(name: str, entry: zipfile.ZipInfo, content: Iterator[bytes]) -> Member:
    name = name.replace("\\", "/")
    if name.endswith("/"):
        return name, None
    if entry.flag_bits & _ENCRYPTED:
        return name, "encrypted"
    if entry.external_attr >> 28 == 0o12:  # the Unix file type
        return name, "link"
    is_known = entry.compress_type in (*_SELF_CONTAINED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA)
    return name, content if is_known else "unsupported"


def _zip_content(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    if entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        yield from chunks_of(cast(zipfile.ZipExtFile, archive.open(entry)).read1)
        return
    # zipfile does not bound what one read of the other methods inflates to, so take them raw.
    raw = copy.copy(entry)
    raw.compress_type, raw.file_size = zipfile.ZIP_STORED, entry.compress_size
    del raw.CRC
    data = archive.open(raw)
    if entry.compress_type != zipfile.ZIP_LZMA:
        yield from chunks_of(data.read)
        return
    size = -1 if entry.flag_bits & _LZMA_MARKS_END else entry.file_size
    header = data.read(9)[4:] + struct.pack("<q", size)  # as a .lzma file has it
    content = cast(IO[bytes], Stream(chain([header], chunks_of(data.read))))
    with lzma.LZMAFile(content, format=lzma.FORMAT_ALONE) as file:
        yield from chunks_of(file.read1)


def _members_without_directory(file: IO[bytes], counted: Counted) -> Iterator[Member]:
    """A zip lists its entries at its end. Where that is lost, each one's own header must do."""
    while (header := file.read(_ZIP_HEADER.size)).startswith(_ZIP_ENTRY):
        entry = zipfile.ZipInfo()
        entry.flag_bits, entry.compress_type, size, _, name_size, extra = _ZIP_HEADER.unpack(header)
        name = decode(file.read(name_size))
        end = file.seek(extra, io.SEEK_CUR) + size
        is_deflated = entry.compress_type == zipfile.ZIP_DEFLATED
        content = counted(_inflated(file)) if is_deflated else next_bytes(file, size)
        yield _zip_member(name, entry, content)
        if is_deflated and not entry.flag_bits & _ENCRYPTED:
            for _ in content:  # its size may not be in the header, so only this finds its end
                pass
        else:
            file.seek(end)
        if entry.flag_bits & _SIZE_FOLLOWS:
            following = file.read(28)
            file.seek(max(following.find(_ZIP_ENTRY), 0) - len(following), io.SEEK_CUR)


def _inflated(file: IO[bytes]) -> Iterator[bytes]:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    while not inflater.eof:
        data = inflater.unconsumed_tail or file.read(CHUNK)
        chunk = inflater.decompress(data, CHUNK)
        if not (data or chunk or inflater.eof):
            raise EOFError
        yield chunk
    file.seek(-len(inflater.unused_data), io.SEEK_CUR)
