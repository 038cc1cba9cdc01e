"""What the released versions of a package have: its names, and where it raises each message."""

from kb.releases.facts import Fact, MessageFact, NameFact
from kb.releases.finding import fact_about

__all__ = ["Fact", "MessageFact", "NameFact", "fact_about"]
