"""Whatever a person typed in, a reply that is ready to post out. Every bot calls this."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import IO, Literal

from django.http import HttpRequest
from django.utils import translation
from django.utils.translation import gettext as _

from kb.chat.asking import asker_language, unwrapped
from kb.chat.dialects import DIALECTS, defused
from kb.chat.fitting import Part, fit
from kb.chat.replies import MAX_LISTED, Writer
from kb.diagnosis import Diagnosis, Question, diagnose
from kb.matching.answer import Verdict

DEFAULT_BYTES = 3000  # a Slack section, and within every other platform's limit
MIN_BYTES = 40

_HELP = ("", "help", "帮助", "?", "？")


@dataclass(frozen=True)
class Lookup:
    verdict: Verdict
    reply: str
    kind: Literal["log", "code", "words"]


def look_up(
    text: str,
    uploads: Sequence[tuple[str, IO[bytes]]] = (),
    *,
    format: str = "text",
    max_bytes: int = DEFAULT_BYTES,
    language: str | None = None,
    request: HttpRequest | None = None,
) -> Lookup:
    """Replies in `language`, else in the asker's, else in the active one."""
    dialect, asked = DIALECTS[format], unwrapped(text)
    with translation.override(language or asker_language(text) or translation.get_language()):
        writer = Writer(dialect, request)
        if not uploads and asked.lower() in _HELP:
            usage = _("Send me a log, an error code or a few words, and I will look for the case.")
            return Lookup("none", fit([writer.sentence(usage)], "", max_bytes), "words")
        diagnosis = diagnose(Question.read(asked, uploads), route=True, count=True)
        verdict, parts = _reply(diagnosis, writer)
        return Lookup(verdict, fit(list(parts), dialect.separator, max_bytes), diagnosis.kind)


def _reply(diagnosis: Diagnosis, writer: Writer) -> tuple[Verdict, Iterable[Part]]:
    cases = [] if diagnosis.kind == "log" else diagnosis.nearby[:MAX_LISTED]
    verdict: Verdict = "possible" if cases else "none"
    if diagnosis.code:
        return verdict, writer.about_code(diagnosis.code, cases)
    if diagnosis.kind == "words" and (cases or not diagnosis.answer.matches):
        return verdict, writer.about_words(cases)
    return diagnosis.answer.verdict, writer.about_log(diagnosis)


def refusal_reply(sentence: str, format: str = "text") -> str:
    """The sentence may name a file, whose name its sender chose."""
    return DIALECTS[format].words(defused(sentence))
