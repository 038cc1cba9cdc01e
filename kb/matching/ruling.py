"""A claim with the reasons for and against it. Its verdict follows from them alone."""

from dataclasses import dataclass, replace
from typing import Self

from propcache import cached_property

from kb.matching.claim import Claim
from kb.matching.reasons import GROUNDS, REJECTIONS, Reason
from kb.models import Case
from kb.signatures.messages import Message
from kb.versions.applicability import APPLIES_ORDER, Applicability


@dataclass(frozen=True, eq=False)
class Ruling:
    claim: Claim
    reasons: tuple[Reason, ...]  # the one that settled it first

    @cached_property
    def is_sure(self) -> bool:
        return bool(self.reasons) and GROUNDS.issuperset(self.reasons)

    @property
    def is_rejected(self) -> bool:
        return not REJECTIONS.isdisjoint(self.reasons)

    def because(self, *reasons: Reason) -> Self:
        return replace(self, reasons=(*reasons, *self.reasons)) if reasons else self


@dataclass(frozen=True, eq=False)
class Entry(Ruling):
    """A ruling whose case has been read from the database."""

    case: Case
    applicability: Applicability

    @property
    def is_harmless(self) -> bool:
        return self.case.kind == Case.Kind.HARMLESS

    @property
    def is_general(self) -> bool:
        return self.case.general and not self.is_harmless

    @property
    def is_aside(self) -> bool:
        """It is about something else than what ended the job."""
        return Reason.SURVIVED in self.reasons or Reason.SYMPTOM in self.reasons

    @property
    def merit(self) -> tuple[bool, float, int, str]:
        """The best entry sorts first."""
        claim = self.claim
        applies = APPLIES_ORDER[self.applicability.applies]
        return not claim.is_by_criteria, -round(claim.score, 4), applies, self.case.slug


def is_same(one: Message, other: Message) -> bool:
    return one is other or one.identity == other.identity != ()
