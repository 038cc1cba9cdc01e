"""The words of a query, each with the ways a case might have it.

There is no query syntax: punctuation only separates words.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from kb.search.terms import (
    MAX_TERM_LENGTH,
    STOP_WORDS,
    bigrams_of,
    count_terms,
    humps_of,
    is_ideographic,
    neighbours_in,
    pieces_of,
    tokens_of,
)
from kb.search.variants import SYNONYMS, inflections_of

# What a reading is worth beside the word as typed.
_INFLECTED, _SYNONYM, _SCATTERED = 0.9, 0.8, 0.6
# 请问显存不足怎么办, 推理太慢了
_FILLERS = re.compile(
    "请问|怎么办|怎么回事|(?:怎么|怎样|如何)(?:解决|处理)?|为什么|是什么|非常|特别|[吗呢啊很太]|(?<!不)了"
)
# doesn't, it’s, I´m, doesnt. The negation goes too, since a case may as well say "fails to".
_CONTRACTION = re.compile(
    r"\b(?:[a-z]{2,6}n(?:['’‘ʼ`´]| ?\u0301)t"
    r"|(?:do|does|did|is|are|was|were|has|have|could|would|should|ca|wo)nt)\b"
    r"|(?<=\w)(?:['’‘ʼ`´]| ?\u0301)(?:s|re|ve|ll|d|m)\b(?![-'’`])",
    re.I | re.A,
)

Terms = tuple[str, ...]


@dataclass
class TypedWord:
    """A Chinese character is a word here, as nothing marks where longer ones end."""

    text: str  # empty for a character that has neighbours
    readings: dict[Terms, float] = field(default_factory=dict)  # and what each is worth
    is_ideograph: bool = False


def tokens_in(query: str) -> list[str]:
    return tokens_of(_FILLERS.sub(" ", _CONTRACTION.sub(" ", query))) or tokens_of(query)


def length_of(tokens: list[str]) -> float:
    """In words as a person counts them."""
    wanted = {token.lower() for token in tokens} - STOP_WORDS
    return sum(len(token) / 2 if is_ideographic(token) else 1 for token in wanted)


def words_of(tokens: list[str], *, inflect: bool) -> list[TypedWord]:
    words: list[TypedWord] = []
    for token in dict.fromkeys(tokens):
        words += _ideographs(token) if is_ideographic(token) else _pieces(token, inflect)
    # "torch npu" may be written TorchNPU, and "out of memory" OOM.
    for first, second in pairwise(word for word in words if not word.is_ideograph):
        shared = _synonyms(f"{first.text} {second.text}")
        if second.text[0].isalpha() or first.text[-1].isalpha():
            shared[_joined([first.text, second.text]),] = 1.0
        for word in (first, second):
            word.readings = {terms: worth / 2 for terms, worth in shared.items()} | word.readings
    return words


def bonuses_of(tokens: list[str]) -> list[str]:
    """Terms that raise a case without being needed: words in a row, and names as a whole."""
    names = (pieces for token in tokens if len(pieces := pieces_of(token)) > 1)
    return [*neighbours_in(" ".join(tokens)), *map(_joined, names)]


def _pieces(name: str, inflect: bool) -> Iterator[TypedWord]:
    for piece in pieces_of(name):
        text = _joined([piece])
        if text in STOP_WORDS:
            continue
        word = TypedWord(text, _synonyms(text))
        if inflect:
            word.readings |= {(form,): _INFLECTED for form in inflections_of(text)}
        humps = tuple(dict.fromkeys(hump for hump in humps_of(piece) if hump not in STOP_WORDS))
        if len(humps) > 1:
            word.readings[humps] = _SCATTERED
        word.readings[text,] = 1.0
        yield word


def _ideographs(run: str) -> list[TypedWord]:
    """A case has a character if it has it beside either of its neighbours."""
    if len(run) == 1:
        return [TypedWord(run, {(run,): 1.0}, is_ideograph=True)]
    words = [TypedWord("", is_ideograph=True) for _ in run]
    for position, bigram in enumerate(bigrams_of(run)):
        for word in words[position : position + 2]:
            word.readings[bigram,] = 0.5
    for phrase in SYNONYMS:
        if (start := run.find(phrase)) >= 0:
            others = {terms: worth / len(phrase) for terms, worth in _synonyms(phrase).items()}
            for word in words[start : start + len(phrase)]:
                word.readings = others | word.readings
    return words


def _synonyms(text: str) -> dict[Terms, float]:
    return {tuple(count_terms(other)): _SYNONYM for other in SYNONYMS.get(text, [])}


def _joined(pieces: list[str]) -> str:
    return "".join(pieces).lower()[:MAX_TERM_LENGTH]
