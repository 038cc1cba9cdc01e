"""The packs' slang and filler, and a question read by them."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from kb.packs import per_packs, rules_of
from kb.words.phrases import Found, Phrases, Unit, clauses_of
from kb.words.terms import IDEOGRAPHS, STOP_WORDS, is_ideographic

# What a chat program writes for a picture, a sticker or a mention: [图片], [捂脸], [Image], @li.
_PLACEHOLDER = re.compile(
    rf"[\[【](?:[{IDEOGRAPHS}]{{1,4}}|image|photo|picture|file|video|sticker)[\]】]"
    r"|(?<!\S)@[\w-]{1,40}(?=\s)",
    re.I,
)
_SMALL_NUMBER = re.compile(r"\d{1,3}|\d{1,4}(?:\.\d)?(?:[bgkmx]|[gm]i?b)", re.I)  # 8, 70b, 64GB


@dataclass(frozen=True)
class Part:
    """Something that a question names: by slang, or else as a word or a run of characters."""

    units: list[Unit]
    slang: list[str] = field(default_factory=list)  # the rules that take just these units
    inner: list[str] = field(default_factory=list)  # those that take some of them

    @property
    def text(self) -> str:
        texts = (unit.text for unit in self.units)
        return " ".join("".join(t if is_ideographic(t) else f" {t} " for t in texts).split())


@dataclass
class Gist:
    parts: list[Part] = field(default_factory=list)
    vague: list[Part] = field(default_factory=list)  # "error", "8": true of too many cases
    filler: list[str] = field(default_factory=list)  # the names of the rules

    @property
    def is_chatter(self) -> bool:
        """It names nothing. A vague word that stands alone is still searched for."""
        is_alone = len(self.vague) == 1 and not self.filler and len(self.vague[0].text) > 1
        return not self.parts and not is_alone

    @property
    def is_sentence(self) -> bool:
        return bool(self.filler or (self.parts and self.vague))

    @property
    def is_personal(self) -> bool:
        """It has words that a person writes and a program does not."""
        return not _flagged("personal").isdisjoint(self.filler)

    @property
    def subjects(self) -> set[str]:
        """The same for two questions that differ only in filler, order and slang."""
        return {
            min(part.slang, default="") or "".join(unit.root for unit in part.units)
            for part in self.parts
        }


@per_packs
def slang() -> Phrases:
    return phrases_of_rules("slang")


@per_packs
def filler() -> Phrases:
    return phrases_of_rules("filler")


def phrases_of_rules(kind: str) -> Phrases:
    return Phrases((rule["name"], phrase) for rule in rules_of(kind) for phrase in rule["words"])


@per_packs
def slang_digest() -> str:
    rules = sorted((rule["name"], rule["words"]) for rule in rules_of("slang"))
    return hashlib.sha256(json.dumps(rules).encode()).hexdigest()[:16]


def slang_term(name: str) -> str:
    return "~" + "_".join(name.replace("|", " ").split())


def without_placeholders(question: str) -> str:
    return _PLACEHOLDER.sub(" ", question)


def gist_of(question: str) -> Gist:
    gist = Gist()
    for units in clauses_of(without_placeholders(question)):
        _read_clause(units, gist)
    if not gist.parts:
        # 慢 alone is a question; beside other words a lone character is mostly a particle.
        lone = [part for part in gist.vague if _is_lone_character(part)]
        gist.parts = lone if len(lone) == 1 == len(gist.vague) and not gist.filler else []
    return gist


def _read_clause(units: Sequence[Unit], gist: Gist) -> None:
    named = slang().find(units)
    # "get" is filler in a sentence, and not in get_device.
    idle = [each for each in filler().find(units) if all(_is_free(units[at]) for at in each.places)]
    taken: set[int] = set()
    parts: dict[int, Part] = {}
    for found in sorted([*named, *idle], key=lambda each: -len(each.places)):
        if not taken.isdisjoint(found.places):
            continue
        taken.update(found.places)
        own = [units[at] for at in found.places]
        if found in named:
            parts[found.places[0]] = Part(own, *_names_at(found, named))
        elif found.name in _flagged("vague"):
            gist.vague.append(Part(own))
        else:
            gist.filler.append(found.name)
    for start, part in _left_over(units, taken):
        is_slight = _SMALL_NUMBER.fullmatch(part.units[0].token) or _is_lone_character(part)
        if is_slight:
            gist.vague.append(part)
        else:
            parts[start] = part
    gist.parts += [parts[start] for start in sorted(parts)]


def _names_at(found: Found, named: list[Found]) -> tuple[list[str], list[str]]:
    same = {each.name for each in named if each.places == found.places}
    inside = {each.name for each in named if set(each.places) < set(found.places)}
    return sorted(same), sorted(inside - same)


def _left_over(units: Sequence[Unit], taken: set[int]) -> Iterator[tuple[int, Part]]:
    taken = taken | {at for at, unit in enumerate(units) if unit.text.lower() in STOP_WORDS}

    def run_of(at: int) -> object:
        return None if at in taken else units[at].token if is_ideographic(units[at].text) else at

    for run, group in groupby(range(len(units)), run_of):
        if run is not None:
            places = list(group)
            yield places[0], Part([units[at] for at in places])


def _is_free(unit: Unit) -> bool:
    return unit.text == unit.token or is_ideographic(unit.text)


def _is_lone_character(part: Part) -> bool:
    return len(part.units) == 1 and is_ideographic(part.units[0].text)


def _flagged(flag: str) -> set[str]:
    return {rule["name"] for rule in _filler_rules() if rule.get(flag) == "true"}


_filler_rules = per_packs(lambda: rules_of("filler"))
