"""Outlines on disk, so that a second run downloads and parses only what is new."""

import json
import sqlite3
import sys
import zlib
from hashlib import blake2b
from pathlib import Path
from typing import Any

from kb.releases.indexing.archives import module_files
from kb.releases.indexing.outline import Entry
from kb.releases.indexing.pieces import Outliner
from kb.releases.indexing.sources import Artefact

OUTLINE_VERSION = 1  # raise it when the same source gives other entries
COMPILED = ""  # in place of a digest, for a file whose source cannot be had


class Outlines:
    def __init__(self, folder: Path, top: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        # A newer Python parses files that this one cannot.
        name = f"{top}-{OUTLINE_VERSION}-{sys.implementation.cache_tag}.sqlite3"
        self._db = sqlite3.connect(folder / name, timeout=600)
        self._db.execute("CREATE TABLE IF NOT EXISTS kept (key TEXT PRIMARY KEY, value BLOB)")
        self._top, self._outliner = top, Outliner()

    def close(self) -> None:
        self._db.close()

    def files_of(self, artefact: Artefact) -> dict[str, str]:
        """The digest of each module's source, by its path."""
        files: dict[str, str] | None = self._get(artefact.identity)
        if files is None:
            files, new = {}, {}
            with artefact.open() as stream:
                for path, source in module_files(artefact.name, stream, self._top):
                    if source is None:
                        files[path] = COMPILED
                        continue
                    files[path] = digest = blake2b(source, digest_size=16).hexdigest()
                    if not self._db.execute("SELECT 1 FROM kept WHERE key=?", [digest]).fetchall():
                        new[digest] = _packed(self._outliner.of_file(source))
            new[artefact.identity] = _packed(files)
            with self._db:
                self._db.executemany("INSERT OR REPLACE INTO kept VALUES (?, ?)", new.items())
        return files

    def entries(self, digest: str) -> list[Entry]:
        entries: list[Entry] = self._get(digest)
        return entries

    def _get(self, key: str) -> Any:
        rows = self._db.execute("SELECT value FROM kept WHERE key=?", [key]).fetchall()
        return json.loads(zlib.decompress(rows[0][0])) if rows else None


def _packed(value: object) -> bytes:
    return zlib.compress(json.dumps(value).encode(), 1)
