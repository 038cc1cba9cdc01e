"""What the pages' templates load as `pages`."""

from django import template
from django.conf import settings
from django.utils.text import Truncator
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from kb.codes import ErrorCode, family_label
from kb.models import Case
from kb.presentation.codes import advice_on
from kb.versions.components import component_label
from kb.web.case_links import with_case_links
from kb.web.citing import summary_of, version_phrases
from kb.web.log_view import LogView
from kb.web.quoting import clip, deciding_words

_QUOTE_WIDTH = 120

register = template.Library()
register.filter("prose", with_case_links)
register.filter("summary", summary_of)


def _language() -> str:
    return get_language() or settings.LANGUAGE_CODE


@register.filter
def component(name: str) -> str:
    """A component's label, or that of a topic which cases are filed under."""
    return component_label(name, _language())


@register.filter
def versions(environment: dict[str, str]) -> str:
    return ", ".join(version_phrases(environment))


@register.filter
def meaning(code: ErrorCode) -> str:
    return code.meaning(_language())


@register.filter
def advice(code: ErrorCode) -> str:
    return advice_on(code)


@register.filter
def code_family(name: str) -> str:
    return family_label(name, _language())


@register.filter
def fix_status_meaning(case: Case) -> str:
    meanings: dict[str, str] = {
        Case.ResolutionStatus.CONFIRMED: _("Someone with this failure reported that it worked."),
        Case.ResolutionStatus.SUGGESTED: _("Its sources do not confirm that it works."),
        Case.ResolutionStatus.UNRESOLVED: _("These steps only help to narrow it down."),
    }
    return meanings[case.resolution_status]


@register.filter
def or_one_blank(values: tuple[str, ...]) -> tuple[str, ...]:
    return values or ("",)


@register.filter
def item(mapping: dict[str, str] | str, key: str) -> str:
    """A variable that the context lacks arrives as an empty string."""
    return mapping.get(key, "") if isinstance(mapping, dict) else ""


@register.simple_tag
def line_anchor(log: LogView, file: str, line: int) -> str:
    return log.anchor(file, line)


@register.simple_tag
def quoted(text: str, case: Case | str = "") -> tuple[str, str, str]:
    """A short quote around the words that a case looks for: before them, they, and after."""
    words = deciding_words(text, case) if isinstance(case, Case) else ""
    before, found, after = clip(text, [words], _QUOTE_WIDTH) if words else ("", "", "")
    return (before, found, after) if found else (Truncator(text).chars(2 * _QUOTE_WIDTH), "", "")


@register.simple_tag
def counts_misses() -> bool:
    return bool(settings.FAULTBOOK_COUNT_MISSES)
