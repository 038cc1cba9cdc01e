"""From a question to the plan that an engine runs."""

import math
import re
from dataclasses import dataclass, field

from kb.search.documents import MAX_IMPACT
from kb.search.engine import Plan, Word
from kb.search.lexicon import Lexicon
from kb.search.words import TypedWord, bonuses_of, names_in, words_of
from kb.words.english import is_english
from kb.words.phrases import clauses_of
from kb.words.slang import Gist, Part, gist_of
from kb.words.terms import is_ideographic

_MAX_WORDS = 24  # the rarest are kept
_MAX_NEAR_WORDS = 10
_MAX_BONUSES = 12
_MAX_LOOK_UPS = 4  # words that are sought in the vocabulary
# `python -m benchmarks.questions` measures these.
_BONUS, _WHOLE_NAME = 0.25, 2.0  # of a word
_ENOUGH, _NEAR = 0.25, 0.3  # of the words that some case has, each weighed by its rarity
_UNKNOWN, _UNKNOWN_NAME = 0.8, 1.5  # the weight of a word that no case has, beside the rarest
_MOST = 0.7  # of all words, the unknown ones too
_TELLING = 0.02  # a sentence must say as much as a word that this share of the cases have


@dataclass(frozen=True)
class Interpretation:
    plan: Plan | None = None
    ideal: float = 0  # the score of a case that is all about each word, the unknown ones too
    # Bare words may be copied from anywhere in a case, so having them is enough.
    every_word: Plan | None = None
    most_words: Plan | None = None
    respelt: dict[str, str] = field(default_factory=dict)
    terms: set[str] = field(default_factory=set)  # to be marked in results


def interpret(query: str, lexicon: Lexicon) -> Interpretation:
    gist = gist_of(query)
    typed = _typed(gist, lexicon)
    respelt, completed = {}, {}
    for word in list(filter(lexicon.is_doubtful, typed))[:_MAX_LOOK_UPS]:
        if longer := lexicon.completions(word):
            completed[word.text] = longer
        elif spelling := lexicon.spelling(word):
            respelt[word.text] = spelling
    if respelt:  # the mended word may be slang or filler
        query = respell(query, respelt)
        gist = gist_of(query)
        typed = _typed(gist, lexicon)
    for word in typed:
        word.readings = completed.get(word.text, {}) | word.readings

    words = _weighed(typed, lexicon)[:_MAX_WORDS]
    unknown = [word for word in typed if not lexicon.weigh(word)[0]]
    known = sum(word.share for word in words)
    # Of two words both are meant, though a character that fits neither neighbour is a particle.
    is_short = (
        not gist.is_sentence and len(gist.parts) <= 2 and sum(word.size for word in typed) <= 2
    )
    if not words or (is_short and not all(word.is_ideograph for word in unknown)):
        return Interpretation()
    slang = [part for part in gist.parts if part.slang]
    bonuses = _boosts(query, [*slang, *(gist.vague if gist.parts else [])], lexicon)
    lacking = lexicon.rarity_of_share(0) * sum(map(_weight_if_unknown, unknown))
    least = lexicon.rarity_of_share(_TELLING) if gist.is_sentence else 0
    most = math.ceil(_MOST * (known + 10 * lacking))
    may_be_copied = not gist.filler or (not gist.is_personal and len(words) > 2)
    is_bare = not gist.filler and (len(gist.parts) > 1 or not gist.is_sentence)
    return Interpretation(
        Plan(words, known if is_short else math.ceil(_ENOUGH * known), bonuses),
        MAX_IMPACT * max(known / 10 + lacking, least),
        Plan(words, known, bonuses) if is_bare and not unknown else None,
        Plan(words, most, bonuses) if may_be_copied else None,
        respelt,
        _terms(words) | set(filter(lexicon.has, bonuses_of("", slang))),
    )


def interpret_line(line: str, lexicon: Lexicon) -> Interpretation:
    """A line of a log has no slang and no slips, and many names that no case has."""
    units = [unit for clause in clauses_of(line) for unit in clause]
    runs = dict.fromkeys(unit.token for unit in units if is_ideographic(unit.text))
    parts = [Part([unit]) for unit in units if unit.token not in runs]
    parts += [Part(clauses_of(run)[0]) for run in runs]
    typed = words_of(parts, inflect=False)
    lexicon.learn(term for word in typed for each in word.readings for term in each)
    if not (words := _weighed(typed, lexicon)[:_MAX_NEAR_WORDS]):
        return Interpretation()
    needed = math.ceil(_NEAR * sum(word.share for word in words))
    return Interpretation(Plan(words, needed, _boosts(line, [], lexicon)), terms=_terms(words))


def respell(query: str, respelt: dict[str, str]) -> str:
    for typed, spelling in respelt.items():
        query = re.sub(rf"(?<![a-z\d]){typed}(?![a-z\d])", spelling, query, flags=re.I)
    return query


def _weight_if_unknown(word: TypedWord) -> float:
    """A product that no case names, such as mysql, says more than an everyday word does."""
    is_name = word.text.isascii() and word.text.isalpha() and not is_english(word.text)
    return _UNKNOWN_NAME if is_name else _UNKNOWN * word.size


def _typed(gist: Gist, lexicon: Lexicon) -> list[TypedWord]:
    typed = [] if gist.is_chatter else words_of(gist.parts or gist.vague, inflect=True)
    lexicon.learn(term for word in typed for each in word.readings for term in each)
    return typed


def _weighed(typed: list[TypedWord], lexicon: Lexicon) -> list[Word]:
    """Those that some case has, the rarest first."""
    weighed = ((word, *lexicon.weigh(word)) for word in typed)
    words = [
        Word(each, math.ceil(10 * rarity * word.size)) for word, each, rarity in weighed if each
    ]
    return sorted(words, key=lambda word: -word.share)


def _boosts(query: str, parts: list[Part], lexicon: Lexicon) -> dict[str, float]:
    worth = dict.fromkeys(bonuses_of(query, parts), _BONUS)
    worth |= dict.fromkeys(names_in(query), _WHOLE_NAME)
    lexicon.learn(worth)
    boosts = {
        term: each * lexicon.rarity(term) for term, each in worth.items() if lexicon.has(term)
    }
    return dict(sorted(boosts.items(), key=lambda each: -each[1])[:_MAX_BONUSES])


def _terms(words: list[Word]) -> set[str]:
    return {term for word in words for reading in word.readings for term in reading}
