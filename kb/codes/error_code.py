"""One entry of the dictionary."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kb.packs.wording import in_language

LANGUAGES = ("en", "zh-hans")


@dataclass(frozen=True)
class ErrorCode:
    """`listed` is False when the meaning comes from the code's structure alone.

    `name` is empty where the vendor gives the code none.
    """

    code: str
    name: str
    family: str
    meanings: Mapping[str, str] = field(hash=False)
    source: str
    listed: bool

    def meaning(self, language: str) -> str:
        """The meaning in a language such as `zh-hans` or `zh_CN`, else in English."""
        return in_language(self.meanings, language)
