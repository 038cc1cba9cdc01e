"""Whatever a person typed in, a reply that is ready to post out. Every bot calls this."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO

from django.http import HttpRequest
from django.utils import translation

from kb.chat.asking import asker_language, unwrapped
from kb.chat.conversation import Conversation
from kb.chat.dialects import DIALECTS, defused
from kb.chat.fitting import fit
from kb.chat.replies import Writer
from kb.chat.turns import Kind, Said, Turn
from kb.matching.answer import Verdict

DEFAULT_BYTES = 3000  # a Slack section, and within every other platform's limit
MIN_BYTES = 40


@dataclass(frozen=True)
class Lookup:
    verdict: Verdict
    reply: str
    kind: Kind
    conversation: Conversation | None  # for the next message


def look_up(
    text: str,
    uploads: Sequence[tuple[str, IO[bytes]]] = (),
    *,
    quoted: str = "",
    lost: Sequence[str] = (),
    conversation: Conversation | None = None,
    voter: str = "",
    format: str = "text",
    max_bytes: int = DEFAULT_BYTES,
    language: str | None = None,
    request: HttpRequest | None = None,
) -> Lookup:
    """`lost` has a sentence for each part of the message that could not be had.

    Without a `conversation`, not even an empty one, the message stands by itself.
    """
    dialect = DIALECTS[format]
    with translation.override(language or reply_language(text, conversation)):
        turn = Turn(Writer(dialect, request), conversation, voter)
        parts = turn.answer(Said(unwrapped(text), unwrapped(quoted), uploads, lost))
        reply = fit(parts, dialect.separator, max_bytes)
        return Lookup(turn.verdict, reply, turn.kind, turn.conversation_after())


def reply_language(text: str, conversation: Conversation | None) -> str | None:
    """The asker's, else the conversation's, else the active one."""
    earlier = conversation.language if conversation else ""
    return asker_language(text) or earlier or translation.get_language()


def refusal_reply(sentence: str, format: str = "text") -> str:
    """The sentence may name a file, whose name its sender chose."""
    return DIALECTS[format].words(defused(sentence))
