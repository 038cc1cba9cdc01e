"""English words: their forms, and whether they exist."""

import re
from functools import cache, lru_cache
from itertools import groupby

from whoosh.lang.porter2 import stem

_ENDINGS = ("", "s", "es", "e", "ed", "ing", "ion", "ions", "ation", "ations", "y", "ies", "ied")
_ENGLISH = re.compile("[a-z]{3,20}")  # loading
_BRITISH = re.compile("(?<=[a-z]{3}[iy])s(?=e|ing|ation)")  # initialisation
_AMERICAN = re.compile("(?<=[a-z]{3}[iy])z(?=e|ing|ation)")  # quantized
_INFLECTION = re.compile("(?<=[a-z]{3})(?:ings?|ie[sd]|e[sd]?|y|(?<!s)s)$")  # hangs, tried
_DOUBLED = re.compile(r"(?<=[a-z]{2}([bgmnpt]))\1$")  # dropp(ed)


@lru_cache(2000)
def inflections_of(word: str) -> frozenset[str]:
    """Many are no words, which does no harm: only those that some case has are searched for."""
    if not _ENGLISH.fullmatch(word):
        return frozenset()
    american = _BRITISH.sub("z", word)
    root = stem(american)
    bases = {root, root + root[-1]}
    bases.update(american.removesuffix(ending) for ending in _ENDINGS)
    guesses = {base + ending for base in bases for ending in _ENDINGS}
    forms = {guess for guess in guesses if stem(guess) == root}
    return frozenset({*forms, *(_AMERICAN.sub("s", form) for form in forms)} - {word})


@lru_cache(20_000)
def root_of(word: str) -> str:
    """What a word in lower case shares with its plural and tenses.

    A full stemmer would also make one word of "container" and "contains".
    """
    if not _ENGLISH.fullmatch(word):
        return word
    root = _INFLECTION.sub("", _BRITISH.sub("z", word))
    return _DOUBLED.sub("", root) if word.endswith(("ed", "ing")) else root


def is_english(word: str) -> bool:
    return f" {word} " in _words_by_length().get(len(word), "")


@cache
def _words_by_length() -> dict[int, str]:
    """As text, the words take a tenth of the memory that a set of them would."""
    from spellchecker import SpellChecker  # only a word that no case has leads here

    words = sorted(SpellChecker().word_frequency.words(), key=len)
    return {length: f" {' '.join(group)} " for length, group in groupby(words, len)}
