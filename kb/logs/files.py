"""Walks files, folders and archives as streams, in memory that does not grow with their size."""

import errno
import os
import re
import shutil
import stat
import sys
import tempfile
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import filterfalse
from pathlib import Path
from typing import IO, Literal

from kb.logs import archives
from kb.logs.pictures.formats import Fault
from kb.logs.streams import Stream, chunks_of

Reason = Literal[
    "binary",
    "cut_off",  # what came before the cut or the damage was read
    "empty",
    "encrypted",
    "link",
    "picture",
    "picture_too_many",
    Fault,
    "other_run",
    "special",
    "thinned",  # it has more telling lines than there was room for
    "too_deep",
    "unreadable",
    "unsupported",
]


@dataclass(frozen=True)
class Folder:
    path: Path
    name: str = ""  # what its files' names begin with, in place of its path


Source = Path | Folder | tuple[str, IO[bytes]]

_MAC_METADATA = re.compile(r"(?:^|/)(?:\._[^/]*$|\.DS_Store$|__MACOSX(?:/|$))")
_COMPRESSED_SUFFIX = re.compile(r"(?i)\.(?:gz|bz2|xz|lzma|zstd?)$")
_ZIP_OF_NO_LOGS = re.compile(r"(?i)\.(?:docx|xlsx|pptx|od[tsp]|jar|whl|pth?|ckpt|npz|bin)$")
# Their first megabytes may be text or zeros, and the rest would take long to get past.
_DUMP = re.compile(
    r"(?i)(?:^|/)core(?:[.-].{0,80}\d)?$|\.(?:safetensors|gguf|npy|distcp|ckpt|pth?|bin|core)$"
)
_LEADING_DOTS = re.compile(r"^(?:\.?/)+")
_is_link = os.path.islink  # unlike `Path.is_symlink`, it never raises


@dataclass(frozen=True)
class Limits:
    files: int = sys.maxsize
    inflated_bytes: int = sys.maxsize  # read or not, and counted again at each level of packing
    depth: int = 24  # a .tar.gz is two levels
    zip_in_memory: int = 2**24  # a larger zip that arrives as a stream goes to a temporary file


class TooManyFilesError(Exception):
    pass


class TooManyBytesError(Exception):
    pass


@dataclass(frozen=True)
class Place:
    path: str
    archives: tuple[str, ...] = ()  # the paths of those around it, the outermost first

    @property
    def name(self) -> str:
        return "/".join(filter(None, (*self.archives, self.path)))


@dataclass(frozen=True)
class File:
    """Read `stream` before taking the walk's next item. It need not be read to its end."""

    place: Place
    stream: Stream


@dataclass(frozen=True)
class PassedOver:
    place: Place
    reason: Reason


def walk(sources: Iterable[Source], limits: Limits) -> Iterator[File | PassedOver]:
    """A file that proves to be cut off is followed by a `PassedOver` that says so."""
    walker = _Walker(limits)
    for source in sources:
        if isinstance(source, Path):
            yield from walker.on_disk(source, source.as_posix())
        elif isinstance(source, Folder):
            yield from walker.on_disk(source.path, source.name)
        elif not _MAC_METADATA.search(source[0]):
            yield from walker.opened(Place(source[0]), source[1])


class _Walker:
    """Counts over all the sources together, so that a bomb stops at the limit."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._files = self._containers = self._inflated = 0
        self._seen: set[tuple[int, int]] = set()

    def on_disk(self, top: Path, name: str) -> Iterator[File | PassedOver]:
        """Links wait until the end, so that what they lead to is read once, under its own name."""
        waiting, links = [top], list[Path]()
        while waiting or links:
            path = waiting.pop() if waiting else links.pop(0)
            parts = (
                (*name.split("/"), *path.relative_to(top).parts)
                if name
                else path.relative_to(top).parts
            )
            place = Place("/".join(map(archives.readable_name, parts or [top.as_posix()])))
            if _MAC_METADATA.search(path.name):
                continue
            try:
                status = path.stat()
                if not self._is_new(status):
                    if _is_link(path):
                        yield self._passed_over(place, "link")
                elif stat.S_ISDIR(status.st_mode):
                    children = sorted(path.iterdir())
                    links += filter(_is_link, children)
                    waiting += filterfalse(_is_link, reversed(children))
                elif path is top or stat.S_ISREG(status.st_mode):  # a pipe only if it was asked for
                    with path.open("rb") as file:
                        yield from self.opened(place, file)
                else:
                    yield self._passed_over(place, "special")
            except OSError as error:
                leads_nowhere = error.errno in (errno.ENOENT, errno.ELOOP)
                yield self._passed_over(
                    place, "link" if leads_nowhere and _is_link(path) else "unreadable"
                )

    def _is_new(self, status: os.stat_result) -> bool:
        """Some network file systems give every file the number 0."""
        identity = status.st_dev, status.st_ino
        is_new = identity not in self._seen or not status.st_ino
        self._seen.add(identity)
        return is_new

    def opened(self, place: Place, file: IO[bytes]) -> Iterator[File | PassedOver]:
        seekable = file if file.seekable() else None
        return self._content(place, chunks_of(file.read), 0, seekable)

    def _content(
        self, place: Place, chunks: Iterator[bytes], depth: int, seekable: IO[bytes] | None = None
    ) -> Iterator[File | PassedOver]:
        start = seekable.tell() if seekable is not None else 0
        layers = [Stream(chunks, archives.FAULTS)]
        while depth < self._limits.depth and (inner := archives.decompressed(layers[-1])):
            layers.append(Stream(self._counted(inner), archives.FAULTS))
            depth, seekable = depth + 1, None
        stream = layers[-1]
        head = stream.peek(archives.HEAD)
        is_whole = True
        if head.startswith(archives.UNREAD_FORMATS):
            yield self._passed_over(place, "unsupported")
        elif _is_data(place.path, head):
            yield self._passed_over(place, "binary")
        elif depth >= self._limits.depth:
            yield self._passed_over(place, "too_deep")
        elif archives.is_tar(head):
            is_whole = yield from self._members(place, archives.tar_members(stream), depth)
        elif archives.is_zip(head):
            if seekable is not None:
                seekable.seek(start)
            is_whole = yield from self._members(place, self._zipped(stream, seekable), depth)
        else:
            self._count_file()
            if head or not any(each.is_damaged for each in layers):
                if len(layers) > 1:
                    place = replace(place, path=_COMPRESSED_SUFFIX.sub("", place.path))
                yield File(place, stream)
        if not is_whole or any(each.is_damaged for each in layers):
            yield PassedOver(place, "cut_off")

    def _zipped(self, stream: Stream, seekable: IO[bytes] | None) -> Iterator[archives.Member]:
        with tempfile.SpooledTemporaryFile(self._limits.zip_in_memory) as copy:
            if seekable is None:
                shutil.copyfileobj(stream, copy)
                copy.seek(0)
            yield from archives.zip_members(copy if seekable is None else seekable, self._counted)

    def _members(
        self, archive: Place, members: Iterator[archives.Member], depth: int
    ) -> Generator[File | PassedOver, None, bool]:
        """Returns whether the archive was whole."""
        self._containers += 1
        if self._containers > self._limits.files:
            raise TooManyFilesError
        files_before = self._files
        try:
            for path, content in members:
                if content is None or _MAC_METADATA.search(path):
                    continue
                place = Place(_LEADING_DOTS.sub("", path), (*archive.archives, archive.path))
                if isinstance(content, str):
                    yield self._passed_over(place, content)
                else:
                    yield from self._content(place, content, depth + 1)
        except archives.FAULTS:
            return False
        if self._files == files_before:
            yield self._passed_over(archive, "empty")
        return True

    def _counted(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self._inflated += len(chunk)
            if self._inflated > self._limits.inflated_bytes:
                raise TooManyBytesError
            yield chunk

    def _passed_over(self, place: Place, reason: Reason) -> PassedOver:
        self._count_file()
        return PassedOver(place, reason)

    def _count_file(self) -> None:
        self._files += 1
        if self._files > self._limits.files:
            raise TooManyFilesError


def _is_data(path: str, head: bytes) -> bool:
    if archives.is_zip(head):
        return bool(_ZIP_OF_NO_LOGS.search(path))
    return bool(_DUMP.search(path)) and b"\0" in head and not archives.is_tar(head)
