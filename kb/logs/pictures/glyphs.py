"""Two readings of a box as one row of characters, each with what it might be instead."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

Reading = Sequence[tuple[str, float, float]]  # a character, its place from 0 to 1, and confidence

_CLEAR = 0.9  # a digit read with less confidence both times may be another
# Where a greater share of the characters is faint, the model also misreads digits with
# confidence, and alike both times. A legible picture has a fiftieth: benchmarks/screenshots.py.
_BLURRED = 0.06
_LOOKALIKES = dict(zip("0123456789lIOoSB", "8778963138110058", strict=True))
_NUMERIC = re.compile(r"[-+.0-9]")


@dataclass(frozen=True)
class Glyph:
    text: str
    rival: str  # differs from `text` where a number is in doubt
    x: float
    confidence: float
    follows_space: bool


def merged(readings: Sequence[Reading], left: float, right: float) -> list[Glyph]:
    """The model drops a character or a space far more often than it invents one."""
    first, second = (list(_glyphs(each, left, right)) for each in readings)
    texts = [each.text for each in first], [each.text for each in second]
    row: list[Glyph] = []
    for kind, *ends in SequenceMatcher(None, *texts, autojunk=False).get_opcodes():
        one, other = first[ends[0] : ends[1]], second[ends[2] : ends[3]]
        row += map(_agreed, one, other) if kind == "equal" else _disputed(one, other)
    return row


def is_blurred(glyphs: Sequence[Glyph]) -> bool:
    return sum(each.confidence < _CLEAR for each in glyphs) > _BLURRED * len(glyphs)


def doubted(glyph: Glyph) -> Glyph:
    is_trusted_digit = glyph.text.isdecimal() and glyph.rival == glyph.text
    return replace(glyph, rival=_LOOKALIKES.get(glyph.text, "0")) if is_trusted_digit else glyph


def _glyphs(reading: Reading, left: float, right: float) -> Iterator[Glyph]:
    follows_space = False
    for text, place, confidence in reading:
        if not text.isspace():
            yield Glyph(text, text, left + place * (right - left), confidence, follows_space)
        follows_space = text.isspace()


def _agreed(one: Glyph, other: Glyph) -> Glyph:
    confidence = max(one.confidence, other.confidence)
    return Glyph(
        one.text,
        _LOOKALIKES.get(one.text, one.text) if confidence < _CLEAR else one.text,
        (one.x + other.x) / 2,
        confidence,
        one.follows_space or other.follows_space,
    )


def _disputed(one: list[Glyph], other: list[Glyph]) -> list[Glyph]:
    lost, won = sorted((other, one), key=lambda row: (len(row), sum(g.confidence for g in row)))
    if not any(_NUMERIC.match(each.text) for each in (*one, *other)):
        return won
    rivals = ["".join(each.text for each in lost), *[""] * (len(won) - 1)]
    return [replace(glyph, rival=rival) for glyph, rival in zip(won, rivals, strict=True)]
