"""Cases and what belongs to them."""

from kb.models import upkeep
from kb.models.case import Case, CaseAlias, CaseText
from kb.models.chat import SlashConversation
from kb.models.derived import (
    CaseChange,
    CaseDigest,
    CaseFacet,
    ChangeCounter,
    MatchKey,
    ReportDigest,
)
from kb.models.feedback import Feedback, Review
from kb.models.inbox import InboxEntry, SentLog
from kb.models.keys import ApiKey
from kb.models.packs import CatalogueOptOut, InstalledPack, PackCase, PackFile
from kb.models.reports import TrackerReport
from kb.models.sharing import SharedResult
from kb.models.usage import DailyUsage
from kb.models.workbench import CaseRemains, FormReceipt

__all__ = [
    "ApiKey",
    "Case",
    "CaseAlias",
    "CaseChange",
    "CaseDigest",
    "CaseFacet",
    "CaseRemains",
    "CaseText",
    "CatalogueOptOut",
    "ChangeCounter",
    "DailyUsage",
    "Feedback",
    "FormReceipt",
    "InboxEntry",
    "InstalledPack",
    "MatchKey",
    "PackCase",
    "PackFile",
    "ReportDigest",
    "Review",
    "SentLog",
    "SharedResult",
    "SlashConversation",
    "TrackerReport",
    "upkeep",
]
