"""An answer for reading in a terminal."""

import re
from collections.abc import Iterator
from urllib.parse import urljoin

from django.utils.translation import gettext as _

from kb.presentation.data import Data
from kb.presentation.job_report import JobReport
from kb.presentation.labels import labelled, role_label
from kb.presentation.lines import Line
from kb.presentation.plain_text import printable
from kb.presentation.report import Finding, Report

StyledLine = tuple[str, str]  # the text, and a style as Rich names them

_MAX_ERRORS = 5
_MAX_SKIPPED = 20
_BLANK = ("", "")
_CASE_LINK = re.compile(r"`[^`]{0,2000}`|\[\[([-\w]{1,120})\]\]")  # [[slug]], outside code


def report_text(answer: Data) -> str:
    return "".join(f"{text}\n" for text, _style in report_lines(answer))


def report_lines(answer: Data) -> Iterator[StyledLine]:
    for text, style in (*_report(Report(answer)), *_explanation(answer.get("explanation"))):
        yield printable(text).rstrip(), style


def _report(report: Report) -> Iterator[StyledLine]:
    yield from _pictures(report)
    yield from _job(report.job)
    if report.is_sure:
        for finding in report.leading:
            yield from _in_full(finding)
    else:
        yield report.headline, "bold yellow"
        yield from _errors(report.errors)
        yield _BLANK
    for note in report.releases:
        yield from ((note.heading, "bold"), (f"  {note.advice}", ""))
        yield from ((f"  {note.url}", "cyan"), _BLANK) if note.url else (_BLANK,)
    # Beside a sure answer, the rest deserves a line and a link.
    for finding in (*(report.trailing if report.is_sure else report.leading), *report.notices):
        yield from _in_brief(finding, with_evidence=not report.is_sure)
    if report.reported:
        yield _("Reported before"), "bold"
        for thread in report.reported:
            yield from ((f"  {thread.title} ({thread.details})", ""), (f"  {thread.url}", "cyan"))
        yield _BLANK
    if report.next_steps:
        yield _("What to collect next"), "bold"
        for step in report.next_steps:
            yield from _markdown(f"- {step}")
        yield _BLANK
    yield from _facts(report)


def _pictures(report: Report) -> Iterator[StyledLine]:
    for picture in report.pictures:
        yield f"{_('Read from your picture')} {picture['file']}", "bold"
        lines = enumerate(picture["text"].split("\n"), 1)
        yield from ((f"  {number} | {line}", "dim") for number, line in lines)
        yield _BLANK
    if report.unclear:
        yield f"{_('Hard to read:')} {' '.join(report.unclear)}", "yellow"
        yield _BLANK


def _job(job: JobReport) -> Iterator[StyledLine]:
    if not job.sentence:
        return
    yield job.sentence, "bold"
    for culprit in job.culprits[:_MAX_ERRORS]:
        yield from ((_quoted(line), "red") for line in culprit.evidence[:_MAX_ERRORS])
    if job.has_several:
        yield from ((f"  {labelled(group.label, group.names)}", "") for group in job.groups)
    for link in job.links[-_MAX_ERRORS:]:
        yield f"  {link.waiting} {_('waited for')} {link.awaited}", "dim"
    if job.logs_to_fetch:
        yield job.logs_to_fetch, "yellow"
    yield _BLANK


def _in_full(finding: Finding) -> Iterator[StyledLine]:
    yield finding.heading, "bold green"
    yield from _evidence(finding)
    passages = [(_("Cause"), finding.cause)] if finding.cause else []
    for label, markdown in (*passages, (finding.fix_label, finding.resolution)):
        yield _BLANK
        yield f"  {label}", "bold"
        yield from _markdown(markdown, finding.url)
    yield _BLANK
    yield f"  {finding.url}", "cyan"
    yield _BLANK


def _in_brief(finding: Finding, *, with_evidence: bool) -> Iterator[StyledLine]:
    yield finding.heading, "" if finding.is_sure else "yellow"
    if with_evidence:
        yield from _evidence(finding)
        if finding.missing:
            yield "  " + labelled(_("Not in your log"), "; ".join(finding.missing)), ""
    yield f"  {finding.url}", "cyan"
    yield _BLANK


def _evidence(finding: Finding) -> Iterator[StyledLine]:
    for line in finding.evidence:
        yield _quoted(line), "" if finding.is_harmless else "red"
    if finding.fit:
        style = {"yes": "green", "no": "bold yellow"}.get(finding.applies, "")
        yield f"  {labelled(finding.fit_label, finding.fit)}", style


def _markdown(text: str, case_url: str = "") -> Iterator[StyledLine]:
    """Never wrapped, so that a command can be copied."""

    def address(found: re.Match[str]) -> str:
        return f"<{urljoin(case_url, f'../{found[1]}/')}>" if found[1] and case_url else found[0]

    in_code = False
    for line in text.splitlines():
        if line.lstrip().startswith("```"):
            in_code = not in_code
        elif in_code:
            yield f"      {line}", "cyan"
        else:
            yield f"  {_CASE_LINK.sub(address, line)}", ""


def _errors(errors: list[Line]) -> Iterator[StyledLine]:
    if not errors:
        yield "  " + _("No error or warning was found in it."), ""
    for error in errors[:_MAX_ERRORS]:
        times = f"  (×{error.count})" if error.count > 1 else ""
        yield _quoted(error) + times, "red" if error.role == "cause" else "dim"


def _quoted(line: Line) -> str:
    return f"  {line.place} | {line.text}"


def _facts(report: Report) -> Iterator[StyledLine]:
    yield from ((code, "") for code in report.codes)
    if report.first_rank is not None and not report.job.sentence:
        yield labelled(_("First rank to fail"), str(report.first_rank)), ""
    if versions := ", ".join(" ".join(pair) for pair in report.versions.items()):
        yield labelled(_("Versions"), versions), "dim"
    yield from ((hint, "yellow") for hint in report.hints)
    for why in report.skipped[:_MAX_SKIPPED]:
        yield labelled(_("Passed over"), why), "yellow"
    if more := report.skipped[_MAX_SKIPPED:]:
        yield labelled(_("Passed over"), _("%s more files.") % len(more)), "yellow"


def _explanation(explanation: Data | None) -> Iterator[StyledLine]:
    if explanation is None:
        return
    yield _BLANK
    yield _("How each line was read"), "bold"
    for entry in explanation["lines"]:
        line = Line.of(entry)
        yield f"{_quoted(line)}  [{role_label(line.role) or _('Evidence for the case')}]", ""
        for rule in entry["rules"]:
            yield f"      {rule['kind']} {rule['pack']}/{rule['name']}: {rule['text']}", "dim"
    yield _BLANK
    yield _("Why each case won or lost"), "bold"
    outcomes = {"sure": _("sure"), "possible": _("possible"), "rejected": _("not shown")}
    for entry in explanation["cases"]:
        yield f"  {labelled(entry['slug'], outcomes[entry['outcome']])}", ""
        yield from ((f"      {reason['text']}", "dim") for reason in entry["reasons"])
        yield from ((f"    {_quoted(Line.of(each))}", "dim") for each in entry["evidence"])
        if entry["missing"]:
            yield "      " + labelled(_("Not in your log"), "; ".join(entry["missing"])), "dim"
    if not explanation["cases"]:
        yield "  " + _("No case shares enough with this log to be compared."), "dim"
