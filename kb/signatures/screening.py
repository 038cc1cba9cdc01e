"""Chooses, cheaply, the distinct lines of a log that are worth reading closely."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, compress

from ahocorasick_rs import BytesAhoCorasick

from kb.packs import per_packs
from kb.signatures.folding import fold
from kb.signatures.folding import shape as shape_of
from kb.signatures.rules import rules
from kb.signatures.thresholds import COMMON_WORD_ONE_IN, FAMILY_SAMPLE, FLOOD, MAX_READ, PER_FAMILY
from kb.signatures.vocabulary import FAILURE_PHRASES, FAILURE_WORDS

KINDS_WITH_CUES = ("raised", "prefix_marks", "codes_in_logs")
# The letters are levels, as in "[E OpParamMaker.cpp:273]".
_CUE_WORDS = FAILURE_WORDS | {"e", "w", "f", "caution", "warn"}
_CUE_PARTS = ("error", "exception", "warning", "interrupt", " 警 告 ")  # oserror
_CUE_CODE = re.compile(rb" [ewf][a-z0-9]?\d{3,4} ")  # ei0006, glog's e0517
_FRAME = b" py line in"  # what stands before the last word of: File "a.py", line 3, in on_error


@per_packs
def _cues() -> BytesAhoCorasick:
    own = (cue for kind in KINDS_WITH_CUES for rule in rules(kind) for cue in rule.get("cues", ()))
    return BytesAhoCorasick(
        [f" {cue} ".encode() for cue in sorted(_CUE_WORDS | FAILURE_PHRASES)]
        + [part.encode() for part in _CUE_PARTS]
        + [shape_of(fold(cue)) for cue in own]  # as lines are, which lose their numbers
    )


def telling_of_failure(shapes: Iterable[bytes]) -> Iterator[bytes]:
    """The lines that may. A traceback's frames and statements do not, whatever their prefix."""
    cues, frame_prefix = _cues(), b""
    for shape in shapes:
        own, frame_prefix = shape.removeprefix(frame_prefix), b""
        if not (cues.find_matches_as_indexes(own) or _CUE_CODE.search(own)):
            continue
        if len(shape) <= 300 and shape.rsplit(b" ", 2)[0].endswith(_FRAME):
            frame_prefix = shape.rpartition(b" file ")[0]
        else:
            yield shape


def thin_out(shapes: Iterable[bytes], most: int = MAX_READ) -> list[bytes]:
    """At most so many lines: a few of each family, and the rarest families first.

    A family is the lines that are alike but for words that few lines have, so a real failure
    stands out from any number of errors that differ in a name.
    """
    shapes = list(shapes)
    if len(shapes) <= most:
        return shapes
    sample = shapes[:: max(1, len(shapes) // min(FAMILY_SAMPLE, 4 * most))]
    counts = Counter(chain.from_iterable(map(set, map(bytes.split, sample))))
    common = frozenset(
        compress(counts, map((len(sample) // COMMON_WORD_ONE_IN).__lt__, counts.values()))
    )
    families = defaultdict(list)
    for shape in shapes:
        families[common.intersection(shape.split())].append(shape)
    # Lines with no common word are unlike each other, and not one family.
    loners = families.pop(frozenset(), [])
    ranked = [
        shape
        for family in sorted(families.values(), key=len)
        for shape in (family if len(family) <= FLOOD else family[:PER_FAMILY])
    ]
    quarter = most // 4
    ends = [*shapes[: quarter // 2], *shapes[-quarter // 2 :], *loners[:quarter]]
    return list(dict.fromkeys([*ends, *ranked]))[:most]
