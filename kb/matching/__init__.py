"""A log in, its cases out. Front ends come through kb.diagnosis."""

from kb.jobs.job import Evidence
from kb.matching.answer import Answer, Match, Rejection
from kb.matching.engine import DEFAULT_LIMIT, MAX_LIMIT, match_log
from kb.matching.reasons import Reason
from kb.matching.wording import describe_reason

__all__ = [
    "DEFAULT_LIMIT",
    "MAX_LIMIT",
    "Answer",
    "Evidence",
    "Match",
    "Reason",
    "Rejection",
    "describe_reason",
    "match_log",
]
