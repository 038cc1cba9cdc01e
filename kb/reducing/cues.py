"""What the rules for jobs look for, in the forms that are quick to search a stream for."""

import re

from ahocorasick_rs import BytesAhoCorasick

from kb.jobs import cues
from kb.packs import per_packs
from kb.signatures.folding import fold
from kb.signatures.rules import rules


@per_packs
def job_cues() -> BytesAhoCorasick:
    """For folded text."""
    parts_of_words = {fold(cue).strip() for cue in cues.cue_words()} - {b""}
    return BytesAhoCorasick(sorted(parts_of_words | cues.folded_cues()))


@per_packs
def speaker_patterns() -> list[re.Pattern[str]]:
    sources = [*(rule["pattern"] for rule in rules("ranks")), *cues.speaker_patterns()]
    return list(map(re.compile, sources))
