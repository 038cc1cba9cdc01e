"""What a reply says, for a log, an error code or a few words."""

import re
from collections.abc import Iterator, Sequence

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from kb.addresses import absolute_url
from kb.chat.dialects import Text, defused, printable
from kb.chat.fitting import Part, Rank
from kb.chat.labels import applies_label, fix_label, labelled, verdict_label
from kb.chat.prose import WORD, prose_pieces
from kb.codes import ErrorCode, explain_code
from kb.intake import LogFile
from kb.logs.redaction import redact
from kb.matching import Answer, Evidence, Match
from kb.models import Case
from kb.signatures import ErrorLine

MAX_LISTED = 3
_AROUND = 500
_TOKEN = re.compile(r"[\w+/.~-]{4,4000}")  # hf_abc123


class Writer:
    def __init__(self, dialect: Text, request: HttpRequest | None) -> None:
        self._dialect = dialect
        self._request = request

    def about_log(self, answer: Answer, logs: Sequence[LogFile]) -> Iterator[Part]:
        cause = answer.signature.cause
        if answer.verdict == "match":
            first = answer.matches[0]
            place = (cause.file, cause.line) if cause else None
            on_cause = (each for each in first.evidence if (each.file, each.line) == place)
            yield self._headline(first)
            if quote := next(on_cause, None) or next(iter(first.evidence), cause):
                yield self._quote(quote, logs)
            yield from self._advice(first)
            for other in answer.matches[1:MAX_LISTED]:
                if other.confidence == "sure":
                    yield self._listed(other.case, _("Also in this log"))
            return
        if answer.matches:
            yield self._headline(answer.matches[0])
        else:
            yield self.sentence(_("No known case for this log."))
        if cause:
            yield self._quote(cause, logs)
        yield from self._unsure(answer)

    def about_code(self, code: ErrorCode, cases: Sequence[Case]) -> Iterator[Part]:
        name = f"{code.code} {code.name}".strip()
        yield self.sentence(labelled(name, code.meaning(get_language() or "en")))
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

    def _headline(self, match: Match) -> Part:
        label = verdict_label(match.confidence, match.case.kind)
        words = self._words(labelled(label, match.case.text().title))
        return Part(Rank.VERDICT, words, self._dialect.bold, share=0.3)

    def _advice(self, match: Match) -> Iterator[Part]:
        case, dialect = match.case, self._dialect
        if match.applies_reason:
            fits = labelled(applies_label(match.applies), defused(match.applies_reason))
            yield self._note(fits, Rank.WARNING if match.applies == "no" else Rank.MORE)
        text = case.text()
        label = dialect.words(fix_label(case.resolution_status))
        if pieces := list(prose_pieces(text.resolution or text.cause, dialect, self._case_link)):
            heading = dialect.bold(label) + dialect.separator
            yield Part(Rank.FIX, pieces, lambda body: heading + body, share=0.9)
        elif case.kind != Case.Kind.HARMLESS:
            yield Part(Rank.FIX, [label])
        yield self._link(case.get_absolute_url())

    def _unsure(self, answer: Answer) -> Iterator[Part]:
        """No fix is quoted, as a reader would take it for the answer."""
        if answer.matches:
            first = answer.matches[0]
            if first.missing:
                yield self._note(labelled(_("Not in your log"), first.missing[0]), Rank.FIX)
            yield self._link(first.case.get_absolute_url())
        for other in answer.matches[1:MAX_LISTED]:
            yield self._listed(other.case, _("Also possible"))
        for code in filter(None, map(explain_code, answer.signature.codes[:MAX_LISTED])):
            yield self._note(labelled(code.code, code.meaning(get_language() or "en")), Rank.MORE)
        if not answer.matches:
            lead = self._dialect.words(labelled(_("To send it to the curators, paste it at")))
            yield self._link(reverse("web:home"), lead, Rank.FIX)

    def _quote(self, quote: Evidence | ErrorLine, logs: Sequence[LogFile]) -> Part:
        log = next((each.text for each in logs if each.name == quote.file), "")
        place = f"{redact(quote.file)}:{quote.line}: " if quote.file else ""
        text = defused(place + _without_secrets(quote.text, log))
        return Part(Rank.CAUSE, WORD.findall(text), self._dialect.block, share=0.5)

    def _listed(self, case: Case, label: str = "", rank: Rank = Rank.MORE) -> Part:
        lead = self._dialect.words(labelled(label)) if label else "• "
        return Part(rank, [lead + self._titled_link(case)])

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


def _without_secrets(quote: str, log: str) -> str:
    """A quote may begin or end inside what marks a secret, so its surroundings are read too."""
    if (start := log.find(quote)) < 0:
        return redact(quote)
    around = redact(printable(log[max(0, start - _AROUND) : start + len(quote) + _AROUND]))
    return _TOKEN.sub(lambda word: word[0] if word[0] in around else "<secret>", redact(quote))
