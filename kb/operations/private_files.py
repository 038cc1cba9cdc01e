"""Files that only their owner may read, and that appear whole or not at all."""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

_OWN_ENTRIES = (
    "faultbook.sqlite3*",
    "counters.sqlite3*",
    "index",
    "index.lock",
    "secret_key*",
    "schema.lock",
)


@contextmanager
def writing_privately(path: Path) -> Iterator[IO[bytes]]:
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)  # or a power cut could undo the renaming
    finally:
        os.close(folder)


def make_private_folder(folder: Path) -> None:
    """Make the data folder, or close one that was made with a looser mode."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A sticky folder, such as /tmp, is everyone's. There, and in another's, the files' modes count.
    if not folder.stat().st_mode & stat.S_ISVTX:
        _close(folder)
    for pattern in _OWN_ENTRIES:
        for entry in folder.glob(pattern):
            _close(entry)


def make_private_database(path: Path) -> None:
    """SQLite would let everyone read a new file; its -wal and -shm files take this one's mode."""
    # Never opened once it exists: closing a file ends the locks that this process holds on it.
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)


def _close(path: Path) -> None:
    with suppress(OSError):  # it is another user's, or was a -wal file a moment ago
        if (mode := stat.S_IMODE(path.stat().st_mode)) & 0o077:
            path.chmod(mode & ~0o077)
