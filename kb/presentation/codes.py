"""How grave a code's fault is and what to do about it, in words."""

from django.utils.translation import gettext as _

from kb.codes import ErrorCode


def advice_on(code: ErrorCode) -> str:
    """Empty for a code with neither a severity nor an action."""
    severities = {
        "minor": _("Minor fault."),
        "major": _("Major fault."),
        "critical": _("Critical fault."),
    }
    actions = {
        "none": _("The card needs no action."),
        "inspect": _("Jobs can run, but have the card looked at."),
        "drain": _("Let running jobs finish, and start no new ones on the card."),
        "retry": _("Run the job again; the card needs no reset unless the fault stays."),
        "reset-when-idle": _("Reset the card once it is idle, unless the fault has cleared."),
        "reset": _("Stop the card's jobs and reset it before running again."),
        "restart-host": _("Restart the host before running again."),
        "remove": _("Take the card out of use, and run the job on another."),
    }
    return " ".join(filter(None, (severities.get(code.severity), actions.get(code.action))))
