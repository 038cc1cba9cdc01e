"""The files that were passed over, and how a user is told."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from kb.logs.files import Reason

_SENTENCES = {
    "binary": _("%(name)s is a binary file, not a text log."),
    "cut_off": _("%(name)s is cut off or damaged. Only what came before that point was read."),
    "empty": _("%(name)s is empty."),
    "encrypted": _("%(name)s is encrypted. Pack it again without a password."),
    "link": _("%(name)s is only a link to another file."),
    "special": _("%(name)s is a device, a pipe or a socket, not a file."),
    "too_deep": _("%(name)s is inside too many archives. Unpack it first."),
    "unreadable": _("%(name)s cannot be opened."),
    "unsupported": _(
        "%(name)s is packed in a way that is not read, such as 7z or RAR. "
        "Unpack it, or pack it as .zip or .tar.gz."
    ),
}


@dataclass(frozen=True)
class Skipped:
    file: str
    reason: Reason


def describe_skipped(skipped: Skipped) -> str:
    """A whole sentence that names the file, in the active language."""
    return _SENTENCES[skipped.reason] % {"name": skipped.file or _("The input")}
