"""The section on what the releases of a package tell."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from kb.presentation.job_data import Data


@dataclass(frozen=True)
class ReleaseNote:
    heading: str
    advice: str
    url: str
    is_about_name: bool  # and so says what to do

    @classmethod
    def of(cls, data: Data) -> "ReleaseNote":
        is_about_name = data["kind"] != "message"
        return cls(
            _("Which releases have it") if is_about_name else _("Where this message comes from"),
            data["advice"],
            (data["raised_at"] or {}).get("url") or "",
            is_about_name,
        )
