"""One message and its answer: whether it goes on from the last, and what it is asking."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import IO, Literal

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from kb.chat.continuing import Continuation, with_stated
from kb.chat.conversation import Conversation
from kb.chat.fitting import Part, Rank
from kb.chat.follow_ups import FollowUp, after_fresh_start, read_follow_up
from kb.chat.replies import MAX_LISTED, Writer
from kb.chat.second_log import together
from kb.curation.environments import storable_versions
from kb.diagnosis import Diagnosis, Question, diagnose
from kb.diagnosis.clarifying import Choice
from kb.intake import LogRefusedError, describe_skipped
from kb.matching.answer import Verdict

Kind = Literal["log", "code", "words", "follow_up"]

_HELP = ("", "help", "帮助", "?", "？")


@dataclass(frozen=True)
class Said:
    text: str
    quoted: str  # the text of a message that it replies to
    uploads: Sequence[tuple[str, IO[bytes]]]
    lost: Sequence[str]


class Turn:
    def __init__(self, writer: Writer, earlier: Conversation | None, voter: str) -> None:
        self.verdict: Verdict = "none"
        self.kind: Kind = "words"
        self._writer = writer
        self._voter = voter
        self._goes_on = earlier is not None
        self._conversation = earlier or Conversation()

    def conversation_after(self) -> Conversation | None:
        return replace(self._conversation, language=get_language() or "") if self._goes_on else None

    def answer(self, said: Said) -> list[Part]:
        if self._goes_on and (rest := after_fresh_start(said.text)) is not None:
            self._conversation, said = Conversation(), replace(said, text=rest)
        remark = self._remark(said.text)
        if not (said.quoted or said.uploads or said.lost):
            if remark:
                return self._continued(remark)
            if said.text.lower() in _HELP:
                usage = _(
                    "Send me a log, an error code or a few words, and I will look for the case."
                )
                return [self._writer.sentence(usage)]
        elif remark:
            return self._remarked_on(said, remark)
        return self._asked(said, Conversation())

    def _remark(self, text: str) -> FollowUp | None:
        if not self._goes_on:
            return None
        labels = [each.casefold() for each in self._conversation.labels]
        if text.casefold() in labels:
            return FollowUp(choice=labels.index(text.casefold()) + 1)
        return read_follow_up(text)

    def _continued(self, remark: FollowUp) -> list[Part]:
        continuation = Continuation(self._conversation, self._writer, self._voter)
        parts = continuation.reply(remark)
        self._conversation = continuation.conversation
        self.kind, self.verdict = "follow_up", self._conversation.verdict
        return parts

    def _remarked_on(self, said: Said, remark: FollowUp) -> list[Part]:
        """“That fixed it” under a colleague's advice is no vote on the bot's case."""
        is_about_answer = remark.choice or remark.outcome == "fixed"
        if is_about_answer and not (said.uploads or said.lost):
            sentence = _("That replies to another message, so nothing was saved. Reply to mine.")
            return [self._writer.sentence(sentence)]
        return self._asked(replace(said, text=""), with_stated(Conversation(), remark.versions))

    def _asked(self, said: Said, caption: Conversation) -> list[Part]:
        text = f"{said.text}\n{said.quoted}".strip()
        if said.lost and not (text or said.uploads):
            return self._nothing_read(said.lost)
        try:
            question = Question.read(text, said.uploads)
        except LogRefusedError as refusal:
            if said.lost:
                return self._nothing_read([str(refusal), *said.lost])
            raise
        lost = [*map(describe_skipped, question.skipped), *said.lost]
        if lost and not any(each.name for each in question.files) and not _holds_error(text):
            return self._nothing_read(lost)
        diagnosis = diagnose(replace(question, stated=caption.stated), route=True, count=True)
        self.kind = diagnosis.kind
        parts = list(self._about(diagnosis, caption))
        if said.lost:
            parts.append(self._writer.passed_over(_first_of(said.lost)))
        return parts

    def _nothing_read(self, lost: Sequence[str]) -> list[Part]:
        """Its caption alone would find cases that have nothing to do with the log."""
        advice = _("I could not read your log. Send it as text, or as a file of its own.")
        return [self._writer.sentence(advice), self._writer.passed_over(_first_of(lost))]

    def _about(self, diagnosis: Diagnosis, caption: Conversation) -> Iterator[Part]:
        writer, earlier = self._writer, self._conversation
        cases = [] if diagnosis.kind == "log" else diagnosis.nearby[:MAX_LISTED]
        labels = []
        if diagnosis.code:
            yield from writer.about_code(diagnosis.code, cases)
        elif diagnosis.kind == "log" or (diagnosis.answer.matches and not cases):
            yield from self._about_log(diagnosis, caption)
            return
        elif self._goes_on and (clarification := diagnosis.clarification):
            choices = _best_first(clarification.choices, diagnosis)
            labels = [each.label for each in choices]
            yield from writer.asking(clarification.text, choices)
            offered = [case for each in choices for case in each.cases]
            others = [case for case in cases if case not in offered]
            yield from writer.listing(others, diagnosis.answer.environment)
        else:
            yield from writer.about_words(cases, is_weak=diagnosis.is_weak)
        self.verdict = "possible" if cases else "none"
        if diagnosis.is_chatter:
            return  # small talk must not end a conversation
        yield from self._invitation()
        # Versions that were given ahead of any question were meant for this one.
        fresh = earlier if not (earlier.choices or earlier.excerpt) else Conversation()
        self._conversation = replace(
            with_stated(fresh, diagnosis.answer.environment.versions),
            verdict=self.verdict,
            choices=writer.numbered,
            is_weak=diagnosis.is_weak,
            labels=labels,
        )

    def _about_log(self, diagnosis: Diagnosis, caption: Conversation) -> Iterator[Part]:
        earlier, own = self._conversation, diagnosis.answer
        has_picture = any(log.second_reading is not None for log in diagnosis.logs)
        if kept := earlier.diagnosis():
            joined = together(kept, diagnosis)
            inherited = earlier.stated if joined else {}
        elif earlier.choices and _only_lists_versions(diagnosis):
            yield from self._continued(FollowUp(versions=own.environment.versions))
            return
        else:
            joined, inherited = None, {} if earlier.verdict == "match" else earlier.versions
        # What the new log prints is later than what was typed before it.
        stated = {k: v for k, v in inherited.items() if k not in own.environment.versions}
        stated |= caption.stated
        diagnosis = joined or diagnosis
        if stated:
            diagnosis = diagnosis.with_versions(diagnosis.answer.environment.overridden(stated))
        yield from self._writer.about_log(diagnosis)
        self.verdict = diagnosis.answer.verdict
        if has_picture:
            note = _("Read from a picture. If a word is wrong, send the lines as text.")
            yield self._writer.note(note, Rank.CAUSE)
        if joined:
            note = _(
                "Read together with the earlier log. For another job, first say “new question”."
            )
            yield self._writer.note(note, Rank.CAUSE)
        if self.verdict != "match" or len(self._writer.numbered) > 1:
            yield from self._invitation()
        if self._goes_on:
            self._conversation = Conversation(
                verdict=self.verdict,
                choices=self._writer.numbered,
                versions=storable_versions(diagnosis.answer.environment.versions),
                stated=stated,
            ).keeping(diagnosis)

    def _invitation(self) -> Iterator[Part]:
        if self._goes_on and self._writer.numbered:
            if len(self._writer.numbered) > 1:
                yield self._writer.note(_("Send a number to see that case."), Rank.MORE)
            else:
                yield self._writer.note(_("Send 1 to see this case."), Rank.MORE)


def _holds_error(text: str) -> bool:
    if not text:
        return False
    found = diagnose(Question(text), route=True)
    has_error = found.answer.signature.errors or found.answer.verdict == "match"
    return found.kind == "code" or (found.kind == "log" and bool(has_error))


def _only_lists_versions(diagnosis: Diagnosis) -> bool:
    answer = diagnosis.answer
    has_more = answer.signature.errors or answer.matches or answer.job.outcome != "unknown"
    return bool(answer.environment.versions) and not has_more and not diagnosis.skipped


def _best_first(choices: Sequence[Choice], diagnosis: Diagnosis) -> list[Choice]:
    places = {case: place for place, case in enumerate(diagnosis.nearby)}
    return sorted(choices, key=lambda each: places.get(each.cases[0], len(places)))


def _first_of(sentences: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(sentences))
    more = distinct[2 * MAX_LISTED :]
    return " ".join([*distinct[: 2 * MAX_LISTED], *[_("%s more files.") % len(more)] * bool(more)])
