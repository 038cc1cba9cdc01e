"""What the rules for jobs look for, in the forms that are quick to search a stream for."""

import re

from ahocorasick_rs import BytesAhoCorasick

from kb.packs import per_packs
from kb.signatures.rules import rules


@per_packs
def job_cues() -> BytesAhoCorasick:
    return BytesAhoCorasick([])


@per_packs
def speaker_patterns() -> list[re.Pattern[bytes]]:
    return [re.compile(rule["pattern"].encode(), re.MULTILINE) for rule in rules("ranks")]
