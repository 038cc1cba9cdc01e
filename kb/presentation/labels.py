"""The words that every form of an answer shares."""

from django.utils.translation import gettext as _

from kb.models import Case


def verdict_label(confidence: str, kind: str, is_general: bool = False) -> str:
    if confidence != "sure":
        return _("Possible case, not certain")
    if is_general and kind != Case.Kind.HARMLESS:
        return _("General case")
    return _("Known and harmless") if kind == Case.Kind.HARMLESS else _("Known case")


def fix_label(resolution_status: str) -> str:
    return str(dict(Case.ResolutionStatus.choices).get(resolution_status, resolution_status))


def applies_label(applies: str) -> str:
    labels = {"yes": _("Fits your versions"), "no": _("Not for your versions")}
    return labels.get(applies) or _("Version fit unknown")


def role_label(role: str) -> str:
    labels = {
        "cause": _("Cause"),
        "consequence": _("Consequence"),
        "error": _("Error"),
        "harmless": _("Harmless"),
        "survived": _("Survived"),
        "warning": _("Warning"),
        "wrapper": _("Generic error"),
    }
    return labels.get(role, "")


def state_label(state: str) -> str:
    labels = {
        "culprit": _("To blame"),
        "failed": _("Failed"),
        "killed": _("Killed"),
        "silent": _("Fell silent"),
        "missing": _("No log"),
        "timed_out": _("Timed out waiting"),
        "disconnected": _("Lost a peer"),
        "terminated": _("Stopped by the launcher"),
        "completed": _("Completed"),
    }
    return labels.get(state) or _("Ending unknown")


def place_label(file: str, line: int) -> str:
    return f"{file}:{line}" if file else _("line %s") % line


def labelled(label: str, text: str = "") -> str:
    """With the colon of the active language."""
    return _("%(label)s: %(text)s") % {"label": label, "text": text}
