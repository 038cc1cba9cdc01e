"""What a log that is cut down must keep for the job to be judged the same."""

from kb.jobs import marks, remarks
from kb.jobs.speakers import speaker_patterns as speaker_patterns


def cue_words() -> set[str]:
    return marks.cue_words() | remarks.cue_words()
