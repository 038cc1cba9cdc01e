"""The index in the data folder: a Whoosh index, and a manifest that names and vouches for it.

A write goes to a copy and then replaces the manifest in one step, so a reader needs no lock, and
a writer that is killed leaves only files that nothing names.
"""

import json
import shutil
import threading
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from uuid import uuid4

import whoosh
from whoosh import analysis, fields, formats, index

from kb.search.documents import INDEX_VERSION, Document, read_documents
from kb.search.engine import SearchIndexError
from kb.search.ranking import LocalSource, Postings
from kb.search.vocabulary import Vocabulary, lines_of
from kb.search.watermark import Watermark

FIELD = "terms"

_MANIFEST = "manifest.json"
_VOCABULARY = "words.txt"
_MAX_SEGMENTS = 16
_MIN_STALE = 200  # replaced cases, below which building anew gains nothing
_LONG_LIST = 1000
_MAX_KEPT_POSTINGS = 400_000  # about 25 MB


def _schema() -> fields.Schema:
    weighed = analysis.SpaceSeparatedTokenizer() | analysis.DelimitedAttributeFilter("|")
    terms = fields.FieldType(formats.Frequency(), weighed)
    return fields.Schema(case=fields.ID(stored=True), **{FIELD: terms})


class WhooshEngine:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._last: tuple[object, WhooshIndex] | None = None
        self._lock = threading.Lock()

    def open(self) -> "WhooshIndex | None":
        with self._lock:
            # A writer may remove the index between our reading the manifest and its files.
            return self._open() or self._open()

    def build(self, documents: Iterable[Document], watermark: Watermark) -> None:
        self.write(None, documents, watermark)

    def write(self, base: Path | None, documents: Iterable[Document], watermark: Watermark) -> None:
        folder = self._folder / uuid4().hex
        aside = folder.with_suffix(".json")
        try:
            if self._folder.is_file():
                self._folder.unlink()
            _write(folder, base, documents)
            files = (file for file in folder.iterdir() if "LOCK" not in file.name)
            manifest = {
                "version": _version(),
                "watermark": asdict(watermark),
                "folder": folder.name,
                "files": {file.name: _file_checksum(file) for file in files},
            }
            aside.write_text(json.dumps({**manifest, "checksum": _checksum(manifest)}))
            aside.replace(self._folder / _MANIFEST)
            for path in set(self._folder.iterdir()) - {folder, self._folder / _MANIFEST}:
                _remove(path)
        except OSError as error:
            if not (current := self.open()) or current.folder != folder:
                _remove(folder)  # on a full disk the database needs the room
            raise SearchIndexError(f"Cannot write to {self._folder}: {error}.") from error

    def _open(self) -> "WhooshIndex | None":
        try:
            manifest = json.loads((self._folder / _MANIFEST).read_bytes())
            if manifest.pop("checksum") != _checksum(manifest) or manifest["version"] != _version():
                return None
            folder, files = self._folder / manifest["folder"], manifest["files"]
            # A file that was touched is checked again, so damage is mended before a restart.
            stats = ((folder / file).stat() for file in files)
            key = (folder, *((each.st_size, each.st_ctime_ns) for each in stats))
            if not self._last or self._last[0] != key:
                # Whoosh never calls fsync, and it would unpickle whatever a crash has left.
                if any(_file_checksum(folder / file) != each for file, each in files.items()):
                    return None
                self._last = key, WhooshIndex(self, folder, Watermark(**manifest["watermark"]))
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return None
        except (index.IndexError, index.EmptyIndexError):
            return None
        return self._last[1]


class WhooshIndex(LocalSource):
    """It opens all that it will read at once, and so outlasts a writer's removing its files."""

    def __init__(self, engine: WhooshEngine, folder: Path, watermark: Watermark) -> None:
        self._engine, self.folder, self.watermark = engine, folder, watermark
        self.vocabulary = Vocabulary((folder / _VOCABULARY).read_bytes().decode())
        self.reader = reader = index.open_dir(str(folder), readonly=True).reader()
        self._segments = [
            (segment, {number: int(stored["case"]) for number, stored in segment.iter_docs()})
            for segment, _offset in reader.leaf_readers()
        ]
        self._stale = reader.doc_count_all() - reader.doc_count()
        self.is_fragmented = len(self._segments) > _MAX_SEGMENTS or self._stale > max(
            reader.doc_count() // 4, _MIN_STALE
        )
        self._long_lists: dict[str, Postings] = {}  # the last used is last
        self._lock = threading.RLock()  # a reader has one position in each file

    def count(self, terms: Collection[str]) -> Mapping[str, int]:
        with self._lock:
            counts = {term: self.reader.doc_frequency(FIELD, term) for term in terms}
        # Whoosh counts withdrawn cases too, whose words must not be offered as spellings.
        doubtful = (term for term, count in counts.items() if 0 < count <= self._stale)
        return counts | {term: len(self.postings(term)) for term in doubtful}

    def postings(self, term: str) -> Postings:
        with self._lock:
            impacts = self._long_lists.pop(term, None) or dict(self._read(term))
            # Common words take the longest to read, and come again the soonest.
            if len(impacts) >= _LONG_LIST:
                self._long_lists[term] = impacts
                while sum(map(len, self._long_lists.values())) > _MAX_KEPT_POSTINGS:
                    del self._long_lists[next(iter(self._long_lists))]
            return impacts

    def update(self, changes: Mapping[int, int], watermark: Watermark) -> None:
        self._engine.write(self.folder, read_documents(sorted(changes)), watermark)

    def _read(self, term: str) -> Iterator[tuple[int, float]]:
        for segment, case_ids in self._segments:
            if (FIELD, term) in segment:
                matcher = segment.postings(FIELD, term)
                while matcher.is_active():
                    yield case_ids[matcher.id()], matcher.weight()
                    matcher.next()


def _write(folder: Path, base: Path | None, documents: Iterable[Document]) -> None:
    if base:
        shutil.copytree(base, folder)
        words = set((folder / _VOCABULARY).read_bytes().decode().split())
        target = index.open_dir(str(folder))
    else:
        folder.mkdir(parents=True)
        words, target = set(), index.create_in(str(folder), _schema())
    # Of a compound file, each worker would hold a copy in memory.
    with target.writer(compound=False) as writer:
        for document in documents:
            if base:
                writer.delete_by_term("case", str(document.case_id))
            if document.impacts:
                writer.add_document(case=str(document.case_id), **{FIELD: document.text})
                words.update(document.impacts)
    (folder / _VOCABULARY).write_bytes(lines_of(words).encode())


def _version() -> str:
    return f"{INDEX_VERSION} on Whoosh {whoosh.versionstring()}"


def _checksum(manifest: object) -> int:
    return zlib.crc32(json.dumps(manifest).encode())


def _file_checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    elif path.exists():
        path.unlink()
