"""What one case finds in one log. These are facts; `verdicts.py` says what they come to."""

from dataclasses import dataclass

from kb.signatures.log import Log
from kb.signatures.messages import Message
from kb.signatures.profile import Profile


@dataclass(frozen=True)
class Sighting:
    """A place in the log that speaks for a case, or against it."""

    message: Message
    quote: str


@dataclass(frozen=True)
class Likeness:
    """How a log compares with a case's examples."""

    score: float
    stands_alone: bool  # the case's own message is there in full
    is_identified: bool  # by a deciding clause, by the title's code, or by the rest of the failure
    names_a_failure: bool  # and is no mere relay of another one
    explains_cause: bool  # it accounts for what the log itself gives as the cause
    is_contradicted: bool
    goes_on_otherwise: bool


@dataclass(frozen=True, eq=False)
class Claim:
    case_id: int
    profile: Profile
    log: Log
    score: float
    sightings: tuple[Sighting, ...]  # the deciding one first
    detail: float  # how much of the log it accounts for: a broad case has little
    missing: tuple[str, ...] = ()
    likeness: Likeness | None = None  # None where it rests on the curator's phrases
    has_only_wrappers: bool = False
    is_only_quoted: bool = False
    is_survived: bool = False  # the job went on from each of its lines
    veto: Sighting | None = None  # the line with one of its `none` phrases

    @property
    def is_by_criteria(self) -> bool:
        return self.likeness is None

    @property
    def meets_criteria(self) -> bool:
        is_wanting = self.missing or self.has_only_wrappers or self.is_only_quoted
        return self.is_by_criteria and not is_wanting

    @property
    def message(self) -> Message:
        return self.sightings[0].message
