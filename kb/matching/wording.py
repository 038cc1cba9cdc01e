"""Reasons and version findings as sentences in the active language."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from kb.matching.reasons import Reason
from kb.versions.applicability import Applicability
from kb.versions.applicability import Reason as VersionReason
from kb.versions.compatibility import CompatibilityHint
from kb.versions.components import component_label

_REASONS = {
    Reason.PHRASES_FOUND: gettext_lazy("The log has the phrases of the case's signature."),
    Reason.DECIDING_LINE: gettext_lazy("The log has the deciding line of the case's examples."),
    Reason.EXPLAINS_CAUSE: gettext_lazy(
        "The case accounts for the error that the log gives as the cause."
    ),
    Reason.FURTHER_FAILURE: gettext_lazy(
        "The case accounts for a further failure, after a known one."
    ),
    Reason.PHRASE_MISSING: gettext_lazy("The log lacks a phrase of the case's signature."),
    Reason.WRAPPERS_ONLY: gettext_lazy(
        "Only lines that many different failures print speak for the case."
    ),
    Reason.FAINT_LIKENESS: gettext_lazy("The log is only somewhat like the case's examples."),
    Reason.NO_DECIDING_LINE: gettext_lazy(
        "The log lacks the deciding line of the case's examples."
    ),
    Reason.CONTRADICTED: gettext_lazy("The log has the case's message with another name or code."),
    Reason.GOES_ON_OTHERWISE: gettext_lazy(
        "The message begins like the case's and goes on differently."
    ),
    Reason.CAUSE_UNEXPLAINED: gettext_lazy("The log gives another error as the cause."),
    Reason.TOO_BROAD: gettext_lazy("A more specific case fits too."),
    Reason.OUTRANKED: gettext_lazy("Another case fits the same line better."),
    Reason.TIED: gettext_lazy("Another case fits the same line equally well."),
    Reason.VETOES_UNCHECKED: gettext_lazy(
        "Only an excerpt is left, and the whole log may rule the case out."
    ),
    Reason.PICTURE_UNCLEAR: gettext_lazy(
        "A number that decides it is hard to read in the picture."
    ),
    Reason.SURVIVED: gettext_lazy("The log has this error, but it did not end the job."),
    Reason.SYMPTOM: gettext_lazy(
        "The case describes a symptom, and the job shows another cause or a culprit."
    ),
    Reason.NOT_THE_CAUSE: gettext_lazy("It would come first, and something else ended the job."),
    Reason.RULED_OUT: gettext_lazy("The log has a phrase that rules the case out."),
    Reason.ONLY_QUOTED: gettext_lazy(
        "The error is only quoted, in a request or other data that was logged."
    ),
    Reason.TOO_UNLIKE: gettext_lazy("The log shares only a few words with the case's examples."),
    Reason.LINE_TAKEN: gettext_lazy("Another case accounts for the line that this one resembles."),
    Reason.WEAK_BESIDE_SURE: gettext_lazy("It is too weak to show beside a sure case."),
    Reason.HARMLESS_BESIDE_FAILURE: gettext_lazy(
        "It describes a harmless message, and the log holds a failure."
    ),
    Reason.PAST_LIMIT: gettext_lazy("The answer has no room for more cases."),
}


def describe_reason(reason: Reason) -> str:
    return str(_REASONS[reason])


def describe_applicability(applicability: Applicability) -> str:
    """Empty for a case that names no versions."""
    return _(". ").join(map(_describe_version, applicability.reasons))


def describe_hint(hint: CompatibilityHint) -> str:
    if hint.by_name:
        sentence = _(
            "%(component)s %(version)s is made for %(other)s %(listed)s; you have %(actual)s."
        )
    else:
        sentence = _(
            "The official table lists %(component)s %(version)s with %(other)s %(listed)s; "
            "you have %(actual)s."
        )
    return sentence % {
        "component": component_label(hint.component),
        "version": hint.version,
        "other": component_label(hint.other),
        "listed": " / ".join(hint.listed),
        "actual": hint.other_version,
    }


def _describe_version(reason: VersionReason) -> str:
    sentences = {
        "affected": _("affects %(component)s %(wanted)s; you have %(actual)s"),
        "not_affected": _("affects only %(component)s %(wanted)s; you have %(actual)s"),
        "before_fix": _("fixed in %(component)s %(wanted)s; you have %(actual)s"),
        "has_fix": _("already fixed in %(component)s %(wanted)s; you have %(actual)s"),
        "missing": _("depends on %(component)s (%(wanted)s), which the log does not state"),
        "conflict": _("depends on %(component)s (%(wanted)s), of which the log states several"),
        "unordered": _("your %(component)s %(actual)s cannot be compared with %(wanted)s"),
    }
    label = _("chip family") if reason.component == "chip_family" else None
    return sentences[reason.kind] % {
        "component": label or component_label(reason.component),
        "wanted": reason.wanted,
        "actual": reason.actual,
    }
