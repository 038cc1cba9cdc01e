"""Uploaded files, compressed or not, as logs. Nothing is unpacked to disk."""

import gzip
import io
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import IO, cast

from django.conf import settings
from django.utils.translation import gettext as _

from kb.intake.limits import MAX_FILES, LogRefusedError, check_size
from kb.intake.skipped import Skipped, describe_skipped
from kb.intake.text import LogFile, is_binary
from kb.logs.decoding import decode

_MAX_NESTING = 3  # a .zip of a .tar.gz of rotated .gz logs
_ARCHIVE_FAULTS = (
    EOFError,
    OSError,
    RuntimeError,  # an encrypted zip
    ValueError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


@dataclass(frozen=True)
class Uploads:
    logs: list[LogFile]
    skipped: list[Skipped]


def read_uploads(uploads: Iterable[tuple[str, IO[bytes]]]) -> Uploads:
    """The text logs in these (name, stream) pairs; other files beside them are passed over."""
    unpacker = _Unpacker()
    logs: list[LogFile] = []
    skipped: list[Skipped] = []
    for upload_name, stream in uploads:
        for name, data in unpacker.files(upload_name, stream):
            text = decode(data)
            if is_binary(text):
                skipped.append(Skipped(name, "binary"))
            elif not text or text.isspace():
                skipped.append(Skipped(name, "empty"))
            else:
                # Evidence names its file, so two ranks' `plog.log` must not share a name.
                label = plain = name.encode(errors="replace").decode()[-200:]
                numbers = count(2)
                while any(log.name == label for log in logs):
                    label = f"{plain} ({next(numbers)})"
                logs.append(LogFile.of(text, label))
    if not logs and (binary := [each for each in skipped if each.reason == "binary"]):
        raise LogRefusedError(describe_skipped(binary[0]))
    if not logs:
        raise LogRefusedError(_("The log is empty. Paste the error or choose a file."))
    return Uploads(logs, skipped)


class _Unpacker:
    """Counts what comes out of all the uploads together, so a bomb stops at the limit."""

    def __init__(self) -> None:
        self._size = 0
        self._files = 0
        self._archives = 0

    def files(self, name: str, stream: IO[bytes], depth: int = 0) -> Iterator[tuple[str, bytes]]:
        # Archives add headers and padding to what they hold.
        room = settings.FAULTBOOK_MAX_LOG_BYTES - self._size + MAX_FILES * 2048 + 2**14
        data = stream.read(room)
        if len(data) == room:
            check_size(self._size + room)
        try:
            members = _members(name, data) if depth <= _MAX_NESTING else None
            if members is None:
                self._size += len(data)
                self._files += 1
                check_size(self._size)
                self._check_count()
                yield name, data
                return
            self._archives += 1
            self._check_count()
            for member_name, member in members:
                yield from self.files(member_name, member, depth + 1)
        except _ARCHIVE_FAULTS as fault:
            raise LogRefusedError(
                _("%(name)s is a damaged or encrypted archive (%(fault)s).")
                % {"name": name or _("The input"), "fault": fault}
            ) from fault

    def _check_count(self) -> None:
        if max(self._files, self._archives) > MAX_FILES:
            raise LogRefusedError(
                _("There are more than %(limit)s files. Send the logs of the failed run only.")
                % {"limit": MAX_FILES}
            )


def _members(name: str, data: bytes) -> Iterator[tuple[str, IO[bytes]]] | None:
    """What an archive holds, or None for any other file."""
    if data.startswith(b"\x1f\x8b"):
        content = cast(IO[bytes], gzip.GzipFile(fileobj=io.BytesIO(data)))
        return iter([(name.removesuffix(".gz"), content)])
    if data.startswith(b"PK\x03\x04"):
        return _zip_members(data)
    if data[257:262] == b"ustar":
        return _tar_members(data)
    return None


def _zip_members(data: bytes) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for entry in archive.infolist():
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                # zipfile cannot bound what the other methods inflate to.
                raise ValueError("only stored and deflated entries are read")
            if not entry.filename.endswith("/"):  # is_dir() fails on an empty name
                yield entry.filename, archive.open(entry)


def _tar_members(data: bytes) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for entry in archive:
            if entry.isfile() and (member := archive.extractfile(entry)):
                yield entry.name, member
