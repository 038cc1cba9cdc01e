"""What a log that is cut down must keep for the job to be judged the same."""

from kb.jobs import remarks
from kb.jobs.marks import folded_cues as folded_cues
from kb.jobs.speakers import speaker_patterns as speaker_patterns


def cue_words() -> set[str]:
    return remarks.cue_words()
