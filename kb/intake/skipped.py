"""The files that were passed over, and how a user is told."""

from dataclasses import dataclass
from typing import Literal

from django.utils.translation import gettext_lazy as _

Reason = Literal["binary", "empty"]

_SENTENCES = {
    "binary": _("%(name)s is a binary file, not a text log."),
    "empty": _("%(name)s is empty."),
}


@dataclass(frozen=True)
class Skipped:
    file: str
    reason: Reason


def describe_skipped(skipped: Skipped) -> str:
    """A whole sentence that names the file, in the active language."""
    return _SENTENCES[skipped.reason] % {"name": skipped.file or _("The input")}
