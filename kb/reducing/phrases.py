"""Finds the first line with each phrase of the catalogue, whatever else that line says."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick

from kb.logs.log_file import Kept
from kb.reducing.keeping import Need, Stretch
from kb.reducing.rows import DIGITS, Batch, finder_of
from kb.reducing.sample import Sample
from kb.reducing.thresholds import MAX_PHRASE_FORMS
from kb.signatures import formats
from kb.signatures.log import Log
from kb.signatures.phrases import Pieces, locate_phrase

_REACH = ((Need.AROUND, 6, 6), (Need.PHRASE, 1, 2))  # a frame above it, and the rest of it below
_AGAIN = ((Need.NEAR, 1, 2),)
_NUMBER = re.compile(rb"\d+")
_SPACES = re.compile(rb"  +")
_RARE_NUMBER = 3  # digits
_SINGLY = 40  # numbers; one pass for many takes as long as so many passes for one
_FIRST_TRIES = 3


class Watched(NamedTuple):
    text: str
    pieces: Pieces


class _Finder:
    """Several phrases may go by the same key."""

    def __init__(self, keys: Iterable[tuple[bytes, int]]) -> None:
        by_key = defaultdict(list)
        for key, phrase in keys:
            by_key[key].append(phrase)
        self.automaton = BytesAhoCorasick(list(by_key))
        self.phrases = list(by_key.values())


class WatchList:
    """Rows that differ in their digits alone are read once, so phrases with digits need more."""

    def __init__(self, phrases: Iterable[Watched]) -> None:
        self.phrases = sorted({each for each in phrases if each.pieces})
        self.numbers: dict[int, bytes] = {}  # the longest in each phrase that has any
        longest, letters, bare = [], [], set()
        for place, phrase in enumerate(self.phrases):
            pieces = [piece.encode() for piece in phrase.pieces]
            longest.append((max(pieces, key=len), place))
            if numbers := _NUMBER.findall(b" ".join(pieces)):
                self.numbers[place] = max(numbers, key=len)
                # EI0* goes on in digits, so its word is " ei ".
                closed = (each + b" " * each[-1:].isdigit() for each in pieces)
                if (key := max(map(_without_digits, closed), key=len)).strip():
                    letters.append((key, place))
                else:
                    bare.add(self.numbers[place])
        self.by_words, self.by_letters = _Finder(longest), _Finder(letters)
        few = len(bare) <= _SINGLY
        self.bare_numbers = list(map(finder_of, bare)) if few else [BytesAhoCorasick(sorted(bare))]


def _without_digits(folded: bytes) -> bytes:
    return _SPACES.sub(b" ", folded.translate(None, DIGITS))


class PhraseLines:
    """Of one log."""

    def __init__(self, watch: WatchList) -> None:
        self._watch = watch
        self._said: set[int] = set()
        self._forms_with: defaultdict[bytes, set[int]] = defaultdict(set)
        self._last: dict[int, Stretch] = {}
        self._kept: dict[tuple[int, bool, bool], Stretch] = {}
        self._by_form: defaultdict[bytes, set[int]] = defaultdict(set)  # with other digits

    def stretches(self) -> Iterable[Stretch]:
        return [*self._kept.values(), *self._last.values()]

    def forget_forms(self) -> None:
        self._by_form.clear()

    def read(self, batch: Batch, new: Sample) -> None:
        watch = self._watch
        rows_of: defaultdict[int, list[int]] = defaultdict(list)
        last: dict[int, int] = {}
        if new.indexes:
            letters = _without_digits(new.folded)
            for key, index in new.hits(watch.by_letters.automaton, letters):
                self._by_form[batch.forms[index]].update(watch.by_letters.phrases[key])
        numbered = set(self._with_numbers(batch))
        for sample in (new, Sample(batch, numbered.difference(new.indexes))):
            for key, index in sample.hits_across_rows(watch.by_words.automaton):
                if len(self._forms_with) < MAX_PHRASE_FORMS:
                    self._forms_with[batch.forms[index]].add(key)
                last[key] = max(index, last.get(key, 0))
                for phrase in watch.by_words.phrases[key]:
                    if phrase not in self._said:
                        rows_of[phrase].append(index)
        self._locate(batch, {each: sorted(rows)[:_FIRST_TRIES] for each, rows in rows_of.items()})
        self._locate(
            batch,
            {
                phrase: rows
                for phrase, rows in rows_of.items()
                if len(rows) > _FIRST_TRIES and phrase not in self._said
            },
        )
        self._note_last(batch, last)

    def _note_last(self, batch: Batch, last: dict[int, int]) -> None:
        repeats = batch.rows_of(self._forms_with.keys())
        for form, index in dict(
            zip(map(batch.forms.__getitem__, repeats), repeats, strict=True)
        ).items():
            last |= {key: max(index, last.get(key, 0)) for key in self._forms_with[form]}
        for key, index in last.items():
            if not self._said.isdisjoint(self._watch.by_words.phrases[key]):
                self._last[key] = Stretch.around(batch, index, _AGAIN)

    def _with_numbers(self, batch: Batch) -> Iterator[int]:
        """The rows that may have a phrase which the first of their form lacked."""
        forms_of = defaultdict(set)
        for form in self._by_form.keys() & batch.tally.keys() if self._by_form else ():
            for phrase in self._by_form[form] - self._said:
                forms_of[self._watch.numbers[phrase]].add(form)
        for number, forms in forms_of.items():
            if (
                len(number) < _RARE_NUMBER
                or sum(map(batch.tally.__getitem__, forms)) < len(batch.rows) // 50
            ):
                yield from (each for each in batch.rows_of(forms) if number in batch.rows[each])
            else:
                yield from (
                    each
                    for each in batch.rows_with(finder_of(number))
                    if batch.forms[each] in forms
                )
        for finder in self._watch.bare_numbers:
            yield from batch.rows_with(finder)

    def _locate(self, batch: Batch, rows_of: Mapping[int, list[int]]) -> None:
        """As the matcher will: a line that only quotes a phrase does not end the search for it."""
        if not rows_of:
            return
        found = {index for rows in rows_of.values() for index in rows}
        ends = {end[0] - batch.base for index in found for end in batch.ends_of_line(index)}
        sample = Sample(batch, found | {each for each in ends if each >= 0}, reach=2)
        numbers = [batch.numbers[index] for index in sample.indexes]
        log = Log(sample.text, kept=Kept(numbers, sample.indexes, numbers[-1]))
        for phrase in rows_of:
            if place := locate_phrase(log, *self._watch.phrases[phrase]):
                is_source = bool(
                    formats.SOURCE.match(formats.strip_prefix(log.line(place.line))[1])
                )
                index = sample.indexes[log.row(place.line)]
                key = phrase, place.is_quoted, is_source
                self._kept.setdefault(key, Stretch.around(batch, index, _REACH))
                if not place.is_quoted and not is_source:
                    self._said.add(phrase)
