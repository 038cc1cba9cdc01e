"""Finds the first line with each phrase of the catalogue, whatever else that line says."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation

from kb.logs.log_file import Kept
from kb.reducing.keeping import Need, Stretch
from kb.reducing.rows import Batch
from kb.reducing.sample import DIGITS, Sample
from kb.signatures import formats
from kb.signatures.log import Log
from kb.signatures.phrases import Pieces, locate_phrase

_REACH = ((Need.AROUND, 6, 6), (Need.PHRASE, 1, 2))  # a frame above it, and the rest of it below
_NUMBER = re.compile(rb"\d+")
_TELLING_LETTERS = 5  # fewer, as in EI0006, would be found in every form
_FIRST_TRIES = 3


class Watched(NamedTuple):
    text: str
    pieces: Pieces


class _Finder:
    """Several phrases may go by the same key."""

    def __init__(
        self, keys: Iterable[tuple[bytes, int]], kind: Implementation | None = None
    ) -> None:
        by_key = defaultdict(list)
        for key, phrase in keys:
            by_key[key].append(phrase)
        self.automaton = BytesAhoCorasick(list(by_key), implementation=kind)
        self.phrases = list(by_key.values())


class WatchList:
    """Rows that differ in their digits alone are read once, so phrases with digits need more."""

    def __init__(self, phrases: Iterable[Watched]) -> None:
        self.phrases = sorted({each for each in phrases if each.pieces})
        self.numbers: dict[int, bytes] = {}  # the longest in each phrase that has any
        longest, letters, bare = [], [], []
        for place, phrase in enumerate(self.phrases):
            pieces = [piece.encode() for piece in phrase.pieces]
            longest.append((max(pieces, key=len), place))
            if numbers := _NUMBER.findall(b" ".join(pieces)):
                self.numbers[place] = max(numbers, key=len)
                key = max((each.translate(None, DIGITS + b" ") for each in pieces), key=len)
                if len(key) >= _TELLING_LETTERS:
                    letters.append((key, place))
                else:
                    bare.append((self.numbers[place], place))
        self.by_words, self.by_letters = _Finder(longest), _Finder(letters)
        self.by_number = _Finder(bare, Implementation.DFA)


class PhraseLines:
    """Of one log."""

    def __init__(self, watch: WatchList) -> None:
        self._watch = watch
        self._said: set[int] = set()
        self._kept: dict[tuple[int, bool, bool], Stretch] = {}
        self._by_form: defaultdict[bytes, set[int]] = defaultdict(set)  # with other digits

    def stretches(self) -> Iterable[Stretch]:
        return self._kept.values()

    def forget_forms(self) -> None:
        self._by_form.clear()

    def read(self, batch: Batch, data: bytes, forms: Sequence[bytes], new: Sample) -> None:
        watch = self._watch
        rows_of: defaultdict[int, list[int]] = defaultdict(list)
        if new.indexes:
            letters = new.folded.translate(None, DIGITS + b" ")
            for key, index in new.hits(watch.by_letters.automaton, letters):
                self._by_form[forms[index]].update(watch.by_letters.phrases[key])
        numbered = {*self._with_numbers(batch, data, forms), *self._with_bare_numbers(data)}
        for sample in (new, Sample(batch, numbered.difference(new.indexes))):
            for key, index in sample.hits_across_rows(watch.by_words.automaton):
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

    def _with_numbers(self, batch: Batch, data: bytes, forms: Sequence[bytes]) -> Iterator[int]:
        present = self._by_form.keys() & forms if self._by_form else ()
        wanted = {
            form: {self._watch.numbers[each] for each in self._by_form[form] - self._said}
            for form in present
        }
        there = {each for each in set().union(*wanted.values()) if each in data}
        wanted = {form: numbers & there for form, numbers in wanted.items() if numbers & there}
        for index in compress(range(len(forms)), map(wanted.__contains__, forms)) if wanted else ():
            if any(map(batch.rows[index].__contains__, wanted[forms[index]])):
                yield index

    def _with_bare_numbers(self, data: bytes) -> Iterator[int]:
        finder = self._watch.by_number
        index = counted = 0
        hits = (
            finder.automaton.find_matches_as_indexes(data, overlapping=True)
            if finder.phrases
            else ()
        )
        for key, _start, end in hits:
            if not self._said.issuperset(finder.phrases[key]):
                index += data.count(b"\n", counted, end)
                counted = end
                yield index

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
