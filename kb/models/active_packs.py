"""Keeps the packs that this process works by in step with the database."""

import threading
from collections.abc import Iterator, Mapping

from django.db import connection
from django.db.models import Q

from kb.models.packs import PackFile
from kb.packs import Pack, activate, shipped_packs

# The name, digest and removal of each pack that is not simply the program's own copy.
_Choices = list[tuple[str, str, bool]]

_READ_ON_DEMAND = Q(path__startswith="cases/") | Q(path__startswith="releases/")

_followed: _Choices = []
_turn = threading.Lock()


def follow_packs() -> None:
    """Call it before each question. While nothing has changed, it is one small query."""
    global _followed
    if _choices() == _followed:
        return
    with _turn:
        # Read again: a thread that waited must not put back what it saw before.
        if (choices := _choices()) != _followed:
            activate(_packs(choices))
            _followed = choices


def _choices() -> _Choices:
    # Every request asks, and the ORM would take several times as long as the query.
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT name, digest, is_removed FROM kb_installedpack"
            " WHERE source <> '' OR is_removed ORDER BY name"
        )
        return list(cursor.fetchall())


def _packs(choices: _Choices) -> list[Pack]:
    """A pack that takes a shipped one's place keeps its place in the order of rules."""
    packs = {pack.name: pack for pack in shipped_packs()}
    for name, _digest, is_removed in choices:
        if is_removed:
            packs.pop(name, None)
        else:
            packs[name] = Pack(name, StoredFiles(name))
    return list(packs.values())


class StoredFiles(Mapping[str, bytes]):
    """Rules and codes are read at once, and so belong together; the large files when asked for."""

    def __init__(self, pack: str) -> None:
        self._rows = PackFile.objects.filter(pack=pack)
        self._contents: dict[str, bytes | None] = dict.fromkeys(
            self._rows.filter(_READ_ON_DEMAND).values_list("path", flat=True)
        )
        for path, content in self._rows.exclude(_READ_ON_DEMAND).values_list("path", "content"):
            self._contents[path] = bytes(content)

    def __getitem__(self, path: str) -> bytes:
        if (held := self._contents[path]) is not None:
            return held
        for content in self._rows.filter(path=path).values_list("content", flat=True):
            return bytes(content)
        raise KeyError(path)

    def __contains__(self, path: object) -> bool:
        return path in self._contents

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._contents))

    def __len__(self) -> int:
        return len(self._contents)
