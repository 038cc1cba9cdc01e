"""One entry of the dictionary."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kb.packs.wording import in_language

LANGUAGES = ("en", "zh-hans")
# Of a fault of hardware: how grave it is, and what to do with the card.
SEVERITIES = ("minor", "major", "critical")
ACTIONS = (
    "none",
    "inspect",
    "drain",
    "retry",
    "reset-when-idle",
    "reset",
    "restart-host",
    "remove",
)


@dataclass(frozen=True)
class ErrorCode:
    """`listed` is False when the meaning comes from the code's structure alone.

    `name` is empty where the vendor gives the code none, and `severity` and `action` where
    the pack does.
    """

    code: str
    name: str
    family: str
    meanings: Mapping[str, str] = field(hash=False)
    source: str
    listed: bool
    severity: str = ""
    action: str = ""

    def meaning(self, language: str) -> str:
        """The meaning in a language such as `zh-hans` or `zh_CN`, else in English."""
        return in_language(self.meanings, language)
