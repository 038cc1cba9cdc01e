"""What an upgrade changes, as data and as sections for the page and the terminal."""

from collections.abc import Iterator
from typing import NamedTuple

from django.http import HttpRequest
from django.utils.translation import gettext as _

from kb.diagnosis.upgrade import Change, Upgrade
from kb.matching.wording import describe_hint
from kb.presentation.data import Data, case_summary
from kb.presentation.plain_text import printable
from kb.versions.applicability import Reason
from kb.versions.components import component_label


class Section(NamedTuple):
    heading: str
    cases: list[Data]


def upgrade_data(upgrade: Upgrade, request: HttpRequest | None = None) -> Data:
    def entry(change: Change) -> Data:
        return case_summary(change.case, request) | {
            "is_certain": change.is_certain,
            "reason": _(". ").join(_reasons(change)),
        }

    return {
        "changes": [
            {"component": name, "from": upgrade.before.versions.get(name), "to": version}
            for name, version in upgrade.after.versions.items()
            if upgrade.before.versions.get(name) != version
        ],
        "fixed": [entry(each) for each in upgrade.fixed],
        "new": [entry(each) for each in upgrade.new],
        "hints": [{"text": describe_hint(each), "source": each.source} for each in upgrade.misfits],
    }


def sections_of(data: Data) -> list[Section]:
    return [
        Section(_("Known failures that you may run into"), data["new"]),
        Section(_("Known failures that you leave behind"), data["fixed"]),
    ]


def changes_of(data: Data) -> str:
    steps = (
        f"{component_label(each['component'])} {each['from'] or '?'} → {each['to']}"
        for each in data["changes"]
    )
    return ", ".join(steps) or _("No version changes.")


def upgrade_lines(data: Data) -> Iterator[str]:
    yield changes_of(data)
    if data["hints"]:
        yield "\n" + _("Pairs that do not fit")
        yield from (f"  {each['text']}" for each in data["hints"])
    for section in sections_of(data):
        yield f"\n{section.heading} ({len(section.cases)})"
        for case in section.cases:
            yield printable(f"  {case['title']}\n    {case['reason']}\n    {case['url']}")
    yield "\n" + _("Only cases that name versions are compared.")


def _reasons(change: Change) -> Iterator[str]:
    for each in change.where_it_does_not.reasons:
        is_fix = each.kind == "has_fix"
        sentence = _("Fixed in %(range)s") if is_fix else _("Affects only %(range)s")
        yield sentence % {"range": _range(each)}
    settled = ("affected", "before_fix")
    if open_ := [each for each in change.where_it_strikes.reasons if each.kind not in settled]:
        yield _("Uncertain: it depends on %(range)s") % {"range": ", ".join(map(_range, open_))}


def _range(reason: Reason) -> str:
    is_family = reason.component == "chip_family"
    return f"{_('chip family') if is_family else component_label(reason.component)} {reason.wanted}"
