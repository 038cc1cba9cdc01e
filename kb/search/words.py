"""The words of a query, each with the ways a case might have it.

There is no query syntax: punctuation only separates words.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from kb.words.english import inflections_of
from kb.words.slang import Part, slang_term
from kb.words.terms import (
    MAX_TERM_LENGTH,
    STOP_WORDS,
    bigrams_of,
    humps_of,
    is_ideographic,
    neighbours_in,
    pieces_of,
    tokens_of,
)

# What a reading is worth beside the word as typed.
_INFLECTED, _SLANG, _SCATTERED = 0.9, 0.9, 0.6
_CHARACTER = 0.35  # of a word; what slang leaves of a Chinese sentence is often half a word

Terms = tuple[str, ...]


@dataclass
class TypedWord:
    """Outside slang a Chinese character is a word, as nothing marks where longer ones end."""

    text: str  # empty for slang of several words, and for a character that has neighbours
    readings: dict[Terms, float] = field(default_factory=dict)  # and what each is worth
    is_ideograph: bool = False
    is_slang: bool = False

    @property
    def size(self) -> float:
        return _CHARACTER if self.is_ideograph else 1


def words_of(parts: Sequence[Part], *, inflect: bool) -> list[TypedWord]:
    words: dict[object, list[TypedWord]] = {}
    for part in parts:
        text = part.text
        if part.slang:
            words.setdefault(tuple(part.slang), [_slang(part)])
        elif is_ideographic(text):
            words[text] = _ideographs(text)
        elif text.lower() not in STOP_WORDS:
            words.setdefault(text.lower(), [_word(text, inflect)])
    typed = [word for each in words.values() for word in each]
    # "pair devices" may be written PairDevices.
    for first, second in pairwise(word for word in typed if word.text and not word.is_ideograph):
        if second.text[0].isalpha() or first.text[-1].isalpha():
            for word in (first, second):
                word.readings.setdefault((_joined([first.text, second.text]),), 0.5)
    return typed


def names_in(query: str) -> list[str]:
    """The term of each name of several pieces, such as HCCL_CONNECT_TIMEOUT, as a whole."""
    return [_joined(pieces) for token in tokens_of(query) if len(pieces := pieces_of(token)) > 1]


def bonuses_of(query: str, parts: Iterable[Part]) -> list[str]:
    """Terms that raise a case without being needed: words in a row, and slang as it was typed."""
    bonuses = neighbours_in(query)
    for part in parts:
        bonuses += [*_as_typed(part), *map(slang_term, part.inner)]
    return bonuses


def _slang(part: Part) -> TypedWord:
    readings: dict[Terms, float] = {(slang_term(name),): _SLANG for name in part.slang}
    if len(part.inner) > 1:
        readings[tuple(map(slang_term, part.inner))] = _SCATTERED
    if len(typed := _as_typed(part)) > 1:
        readings[typed] = _SCATTERED
    if len(part.units) > 1 or is_ideographic(part.text):
        return TypedWord("", readings, is_slang=True)
    word = _word(part.text, inflect=True)  # it may also be a hump of a name: rtSetDevice
    return TypedWord(word.text, dict.fromkeys(word.readings, _SLANG) | readings, is_slang=True)


def _as_typed(part: Part) -> Terms:
    return tuple(dict.fromkeys(term for term in _terms(part.text) if term not in STOP_WORDS))


def _terms(text: str) -> Iterator[str]:
    for token in text.split():
        yield from bigrams_of(token) if is_ideographic(token) else [_joined([token])]


def _word(piece: str, inflect: bool) -> TypedWord:
    word = TypedWord(_joined([piece]))
    if inflect:
        word.readings |= {(form,): _INFLECTED for form in inflections_of(word.text)}
    humps = tuple(dict.fromkeys(hump for hump in humps_of(piece) if hump not in STOP_WORDS))
    if len(humps) > 1:
        word.readings[humps] = _SCATTERED
    word.readings[word.text,] = 1.0
    return word


def _ideographs(run: str) -> list[TypedWord]:
    """A case has a character if it has it beside either of its neighbours."""
    if len(run) == 1:
        return [TypedWord(run, {(run,): 1.0}, is_ideograph=True)]
    words = [TypedWord("", is_ideograph=True) for _ in run]
    for position, bigram in enumerate(bigrams_of(run)):
        for word in words[position : position + 2]:
            word.readings[bigram,] = 1.0
    return words


def _joined(pieces: list[str]) -> str:
    return "".join(pieces).lower()[:MAX_TERM_LENGTH]
