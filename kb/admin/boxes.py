"""Every box of the case editor: its label, its help and the notation of what it holds.

A box is named by its path in the record: `title`, `signature-all`, `logs-0-text`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from kb.models import Case
from kb.records import notation
from kb.records.notation import Notation

Values = dict[str, str]  # the text of each box


@dataclass(frozen=True)
class Box:
    label: Promise | str
    widget: forms.Widget = field(default_factory=forms.TextInput)
    help: Promise | str = ""
    notation: Notation = notation.TEXT


def _code(rows: int, placeholder: str = "") -> forms.Textarea:
    return forms.Textarea(
        {"rows": rows, "class": "code", "spellcheck": "false", "placeholder": placeholder}
    )


def _prose() -> forms.Textarea:
    return forms.Textarea({"rows": 4, "class": "code"})


_WORDS = {
    "title": Box(_("title")),
    "symptom": Box(_("symptom"), _prose()),
    "cause": Box(_("cause"), _prose()),
    "resolution": Box(_("resolution"), _prose()),
    "language": Box(_("language"), forms.TextInput({"list": "languages"})),
}
SINGLE = _WORDS | {
    "state": Box(_("state"), forms.Select(choices=Case.State.choices)),
    "kind": Box(_("kind"), forms.Select(choices=Case.Kind.choices)),
    "symptom_only": Box(
        _("only a symptom"),
        forms.Select(choices=[("", _("No")), ("true", _("Yes"))]),
        _("Such as a timeout or a lost peer. It never leads when the job shows another cause."),
        notation.FLAG,
    ),
    "general": Box(
        _("general case"),
        forms.Select(choices=[("", _("No")), ("true", _("Yes"))]),
        _("About a kind of failure. It yields to any specific case, and closes no inbox entry."),
        notation.FLAG,
    ),
    "captures": Box(
        _("captures"),
        _code(2),
        _("One a line, as in: No module named {module}. The text can say {module|a module}."),
        notation.LINES,
    ),
    "component": Box(_("component"), forms.TextInput({"list": "components"})),
    "resolution_status": Box(_("fix status"), forms.Select(choices=Case.ResolutionStatus.choices)),
    "signature-all": Box(_("The log has all of these"), _code(2), notation=notation.LINES),
    "signature-any": Box(_("And at least one of these"), _code(1), notation=notation.LINES),
    "signature-none": Box(_("And none of these"), _code(1), notation=notation.LINES),
    "affects": Box(
        _("affects"),
        _code(2, "cann: >=8.0.RC1, <8.1.RC1\nchip_family: a2"),
        _("A component and its range on each line. Repeat the component for another range."),
        notation.RANGES,
    ),
    "fixed_in": Box(
        _("fixed in"),
        _code(2, "cann: 8.1.RC1"),
        _("The first version with the fix. Repeat the component for a backport."),
        notation.RELEASES,
    ),
    "seen_on": Box(
        _("seen on"),
        _code(2, "cann: 8.0.RC2, torch_npu: 2.1.0"),
        _("One environment on each line."),
        notation.ENVIRONMENTS,
    ),
    "sources": Box(
        _("sources"),
        _code(2),
        _("An address on each line, and after it a title if you like."),
        notation.SOURCES,
    ),
    "phrasings": Box(
        _("phrasings"),
        forms.Textarea({"rows": 2}),
        _("Other ways in which people say it, one on each line, in any language. For search."),
        notation.LINES,
    ),
    "tags": Box(_("tags"), help=_("Separated by commas."), notation=notation.ITEMS),
    "related": Box(
        _("related cases"), help=_("Their slugs, separated by commas."), notation=notation.ITEMS
    ),
    "slug": Box(
        _("slug"),
        help=_("The case's address; an old one redirects. If empty, it is made from the title."),
    ),
}
# The fields of a record that have a row of boxes for each of their entries.
ROWS = {
    "logs": {
        "text": Box(_("log"), _code(6)),
        "source": Box(_("where it came from")),
        "environment": Box(
            _("its versions"),
            forms.TextInput({"placeholder": "cann: 8.0.RC2, torch_npu: 2.1.0"}),
            notation=notation.ENVIRONMENT,
        ),
    },
    "translations": _WORDS,
}


def values_of(case: Case) -> Values:
    values = {}
    for name, box in SINGLE.items():
        attribute, _dash, part = name.partition("-")
        value = getattr(case, attribute)
        values[name] = box.notation.write(value.get(part, []) if part else value)
    translations = [
        {"language": name, **words} for name, words in sorted(case.translations.items())
    ]
    rows: Mapping[str, list[dict[str, Any]]] = {"logs": case.logs, "translations": translations}
    for group, entries in rows.items():
        for number, entry in enumerate(entries):
            for name, box in ROWS[group].items():
                text = box.notation.write(entry[name]) if name in entry else ""
                values[f"{group}-{number}-{name}"] = text
    return {name: as_typed(text) for name, text in values.items()}


def as_typed(text: str) -> str:
    """The same text before and after a trip through a browser's form."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").strip()


def part_of(name: str) -> str:
    """What is kept or replaced as a whole: a single box, or all the rows of a group."""
    return name if name in SINGLE else name.partition("-")[0]


def by_part(values: Values) -> dict[str, Values]:
    """Without empty boxes, and without a row that has nothing but its preset language."""
    parts: dict[str, Values] = {part: {} for part in (*SINGLE, *ROWS)}
    for name, text in values.items():
        row, _dash, box = name.rpartition("-")
        is_preset = box == "language" and row and not _has_words(values, row)
        if text and not is_preset:
            parts[part_of(name)][name] = text
    return parts


def label_of(part: str) -> Promise | str:
    groups = {"logs": _("example logs"), "translations": _("translations")}
    if part.startswith("signature"):
        return f"{_('signature')} ({part.partition('-')[2]})"
    return groups.get(part) or SINGLE[part].label


def text_boxes(values: Values, *, with_choices: bool = False) -> list[tuple[Promise | str, str]]:
    """The label and text of each box among these values that has any."""
    found = []
    for name, text in values.items():
        group, _dash, rest = name.partition("-")
        box = SINGLE.get(name) or ROWS.get(group, {}).get(rest.partition("-")[2])
        choices = dict(getattr(box.widget, "choices", ())) if box else {}
        if box and text and not name.endswith("language") and (with_choices or not choices):
            label = label_of(name) if name in SINGLE else f"{label_of(group)} › {box.label}"
            found.append((label, str(choices.get(text, text))))
    return found


def _has_words(values: Values, row: str) -> bool:
    return any(values.get(f"{row}-{name}") for name in _WORDS if name != "language")
