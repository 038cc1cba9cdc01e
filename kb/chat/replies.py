"""What a reply says, for a log, an error code or a few words."""

from collections.abc import Iterator, Sequence

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from kb.addresses import absolute_url
from kb.chat.dialects import Text, defused
from kb.chat.fitting import Part, Rank
from kb.chat.prose import WORD, prose_pieces
from kb.codes import ErrorCode
from kb.diagnosis import Diagnosis
from kb.diagnosis.excerpting import redacted
from kb.models import Case
from kb.presentation.codes import advice_on
from kb.presentation.data import answer_data
from kb.presentation.labels import labelled
from kb.presentation.lines import Line
from kb.presentation.plain_text import printable
from kb.presentation.report import Finding, Report

MAX_LISTED = 3


class Writer:
    def __init__(self, dialect: Text, request: HttpRequest | None) -> None:
        self._dialect = dialect
        self._request = request

    def about_log(self, diagnosis: Diagnosis) -> Iterator[Part]:
        """Others read a reply too, so it quotes only what is redacted."""
        report = Report(answer_data(redacted(diagnosis), self._request))
        if sentence := report.job.sentence:
            yield self.sentence(defused(f"{sentence} {report.job.logs_to_fetch}"))
        yield from self._sure(report) if report.is_sure else self._unsure(report)
        if report.skipped:
            names = " ".join(report.skipped[:MAX_LISTED])
            if more := diagnosis.skipped[MAX_LISTED:]:
                names += " " + _("%s more files.") % len(more)
            words = self._words(labelled(_("Passed over"), defused(names)))
            yield Part(Rank.CAUSE, words, share=0.4)

    def about_code(self, code: ErrorCode, cases: Sequence[Case]) -> Iterator[Part]:
        name = f"{code.code} {code.name}".strip()
        meaning = f"{code.meaning(get_language() or 'en')} {advice_on(code)}".strip()
        yield self.sentence(labelled(name, meaning))
        if cases:
            advice = _("A code can have many causes. Send the log to find yours.")
        else:
            advice = _("No case has this code.")
        yield self._note(advice, Rank.CAUSE)
        yield from map(self._listed, cases)
        yield self._link(reverse("web:code", args=[code.code]))

    def about_words(self, cases: Sequence[Case]) -> Iterator[Part]:
        if not cases:
            yield self.sentence(_("No case has these words. Send the log, or the error's line."))
            return
        yield self.sentence(_("Cases with these words. For a sure answer, send the log."))
        yield self._listed(cases[0], rank=Rank.LINK)
        yield from map(self._listed, cases[1:])

    def sentence(self, text: str) -> Part:
        return Part(Rank.VERDICT, self._words(text), share=0.4)

    def _headline(self, finding: Finding) -> Part:
        return Part(Rank.VERDICT, self._words(finding.heading), self._dialect.bold, share=0.3)

    def _sure(self, report: Report) -> Iterator[Part]:
        first, cause, dialect = report.leading[0], report.cause, self._dialect
        on_cause = (each for each in first.evidence if cause and each.place == cause.place)
        yield self._headline(first)
        if quote := next(on_cause, None) or next(iter(first.evidence), cause):
            yield self._quote(quote)
        if first.fit:
            rank = Rank.WARNING if first.applies == "no" else Rank.MORE
            yield self._note(labelled(first.fit_label, defused(first.fit)), rank)
        label = dialect.words(first.fix_label)
        if pieces := list(prose_pieces(first.resolution or first.cause, dialect, self._case_link)):
            heading = dialect.bold(label) + dialect.separator
            yield Part(Rank.FIX, pieces, lambda body: heading + body, share=0.9)
        elif not first.is_harmless:
            yield Part(Rank.FIX, [label])
        yield Part(Rank.LINK, [dialect.address(first.url)])
        for other in report.leading[1:MAX_LISTED]:
            yield self._other(_("Also in this log"), other)

    def _unsure(self, report: Report) -> Iterator[Part]:
        """No fix is quoted, as a reader would take it for the answer."""
        first = next(iter(report.leading), None)
        yield self._headline(first) if first else self.sentence(report.headline)
        of_culprits = (line for each in report.job.culprits for line in each.evidence)
        if quote := report.cause or next(of_culprits, None):
            yield self._quote(quote)
        if first and first.missing:
            yield self._note(labelled(_("Not in your log"), first.missing[0]), Rank.FIX)
        if first:
            yield Part(Rank.LINK, [self._dialect.address(first.url)])
        for other in report.leading[1:MAX_LISTED]:
            yield self._other(_("Also possible"), other)
        yield from (self._note(code, Rank.MORE) for code in report.codes[:MAX_LISTED])
        for step in report.next_steps[:1]:
            yield Part(Rank.MORE, list(prose_pieces(step, self._dialect, self._case_link)))
        if not first and report.job.outcome != "completed":
            lead = self._dialect.words(labelled(_("To send it to the curators, paste it at")))
            yield self._link(reverse("web:home"), lead, Rank.FIX)

    def _quote(self, quote: Line) -> Part:
        text = defused(f"{quote.place}: {quote.text}" if quote.file else quote.text)
        return Part(Rank.CAUSE, WORD.findall(text), self._dialect.block, share=0.5)

    def _other(self, label: str, finding: Finding) -> Part:
        link = self._dialect.link(printable(finding.title), finding.url)
        return Part(Rank.MORE, [self._dialect.words(labelled(label)) + link])

    def _listed(self, case: Case, rank: Rank = Rank.MORE) -> Part:
        return Part(rank, ["• " + self._titled_link(case)])

    def _link(self, path: str, lead: str = "", rank: Rank = Rank.LINK) -> Part:
        return Part(rank, [lead + self._dialect.address(absolute_url(path, self._request))])

    def _note(self, text: str, rank: Rank) -> Part:
        return Part(rank, self._words(text))

    def _words(self, text: str) -> list[str]:
        return [self._dialect.words(word) for word in WORD.findall(printable(text))]

    def _case_link(self, slug: str) -> str:
        case = Case.objects.readable().named(slug)
        return self._titled_link(case) if case else self._dialect.words(slug)

    def _titled_link(self, case: Case) -> str:
        url = absolute_url(case.get_absolute_url(), self._request)
        return self._dialect.link(printable(case.text().title), url)
