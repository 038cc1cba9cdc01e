"""Words and word pairs as numbers, by which the database finds the cases worth comparing."""

from collections.abc import Iterator
from enum import IntEnum
from itertools import count, islice, pairwise
from zlib import crc32

from kb.signatures.folding import fold, shape
from kb.signatures.log import Log
from kb.signatures.phrases import Pieces

# Every log has this key. It stands in for a phrase with no whole word to go by, such as `*_error`.
ALWAYS = " "


class Tier(IntEnum):
    CRITERIA = 0  # a log that lacks all such keys of a case cannot meet its criteria
    DECISIVE = 1
    SUPPORTING = 2


def key_of(text: str) -> int:
    """Without the space, a pair's key follows from its first word's."""
    return crc32(text.replace(" ", "").encode())


class KeyBatch:
    """The keys of a part of a log."""

    def __init__(self, shapes: bytes) -> None:
        self._words = shapes.split()
        singles = list(map(crc32, self._words))
        pairs = map(crc32, islice(self._words, 1, None), singles)
        # A place from 0 up is a word's, and one from -1 down a pair's.
        self.places = dict(zip(pairs, count(-1, -1)))
        self.places.update(zip(singles, count()))
        self.places[key_of(ALWAYS)] = len(singles)

    def text(self, key: int) -> bytes:
        place = self.places[key]
        words = self._words[place : place + 1] if place >= 0 else self._words[~place : 1 - place]
        return b" ".join(words)


def keys_in(log: Log) -> Iterator[KeyBatch]:
    """In batches, so that memory stays bounded however varied the log."""
    return map(KeyBatch, log.shapes)


def clause_keys(text: str) -> list[str]:
    return phrase_keys(tuple(fold(part).decode() for part in text.split("*")))


def phrase_keys(phrase: Pieces) -> list[str]:
    """Keys that every log with this phrase has."""
    keys = []
    for piece in phrase:
        # A word that touches a gap may be only part of the log's word.
        words = piece.split(" ")[1:-1]
        lasting = shape(f" {' '.join(words)} ".encode()).decode().split()
        unsure = {word for word in words if words.count(word) != lasting.count(word)}
        keys += [word for word in words if word not in unsure]
        keys += [" ".join(pair) for pair in pairwise(words) if unsure.isdisjoint(pair)]
    return list(dict.fromkeys(keys))
