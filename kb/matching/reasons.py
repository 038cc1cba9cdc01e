"""Why a case is sure, only possible, or not shown. The codes are public and stay as they are."""

from enum import StrEnum


class Reason(StrEnum):
    # What speaks for a case
    PHRASES_FOUND = "phrases_found"
    DECIDING_LINE = "deciding_line"
    EXPLAINS_CAUSE = "explains_cause"
    FURTHER_FAILURE = "further_failure"
    # What keeps it from being sure
    PHRASE_MISSING = "phrase_missing"
    WRAPPERS_ONLY = "wrappers_only"
    FAINT_LIKENESS = "faint_likeness"
    NO_DECIDING_LINE = "no_deciding_line"
    CONTRADICTED = "contradicted"
    GOES_ON_OTHERWISE = "goes_on_otherwise"
    CAUSE_UNEXPLAINED = "cause_unexplained"
    TOO_BROAD = "too_broad"
    OUTRANKED = "outranked"
    TIED = "tied"
    VETOES_UNCHECKED = "vetoes_unchecked"
    PICTURE_UNCLEAR = "picture_unclear"
    SURVIVED = "survived"
    SYMPTOM = "symptom"
    # What keeps it out of the answer
    RULED_OUT = "ruled_out"
    ONLY_QUOTED = "only_quoted"
    TOO_UNLIKE = "too_unlike"
    LINE_TAKEN = "line_taken"
    WEAK_BESIDE_SURE = "weak_beside_sure"
    HARMLESS_BESIDE_FAILURE = "harmless_beside_failure"
    NOT_THE_CAUSE = "not_the_cause"
    PAST_LIMIT = "past_limit"


GROUNDS = frozenset(
    {Reason.PHRASES_FOUND, Reason.DECIDING_LINE, Reason.EXPLAINS_CAUSE, Reason.FURTHER_FAILURE}
)
REJECTIONS = frozenset(
    {
        Reason.RULED_OUT,
        Reason.ONLY_QUOTED,
        Reason.TOO_UNLIKE,
        Reason.LINE_TAKEN,
        Reason.WEAK_BESIDE_SURE,
        Reason.HARMLESS_BESIDE_FAILURE,
        Reason.NOT_THE_CAUSE,
        Reason.PAST_LIMIT,
    }
)
