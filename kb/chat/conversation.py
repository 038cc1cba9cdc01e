"""What is kept of an answer so that the next message can go on from it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace

from django.core import signing

from kb.diagnosis import Diagnosis
from kb.diagnosis.excerpt import Excerpt
from kb.diagnosis.excerpting import redacted
from kb.diagnosis.snapshot import resumed, snapshot_of
from kb.matching.answer import Verdict

KEPT_SECONDS = 3600

_MAX_SNAPSHOT = 100_000  # characters, which a job of some hundred ranks fills
_SALT = "kb.chat.conversation"


@dataclass(frozen=True)
class Conversation:
    """It holds nothing that a reply could not quote. The empty one has no answer yet."""

    language: str = ""
    verdict: Verdict = "none"
    choices: Sequence[Sequence[str]] = ()  # the slugs behind each number
    is_weak: bool = False  # the cases are only the nearest
    labels: Sequence[str] = ()  # of the first choices, where they answer a question
    picked: str = ""  # the slug of the case that was last asked for
    has_voted: bool = False
    pending_outcome: str = ""  # a vote that waits for its case's number
    versions: Mapping[str, str] = field(default_factory=dict)  # the asker's, however they came
    stated: Mapping[str, str] = field(default_factory=dict)  # those that were typed
    excerpt: str = ""
    snapshot: str = ""  # as JSON, which takes a tenth of the memory

    @property
    def case(self) -> str:
        """The slug of the case that “that” means, if there is just one."""
        slugs = [slug for choice in self.choices for slug in choice]
        is_meant = self.verdict == "match" or (len(slugs) == 1 and not self.is_weak)
        return self.picked or (slugs[0] if is_meant else "")

    def keeping(self, diagnosis: Diagnosis) -> "Conversation":
        # Matched anew, a picture's doubtful digit would pass for a certain one.
        if any(log.second_reading not in (None, log.text) for log in diagnosis.logs):
            return self.without_log()
        safe = redacted(diagnosis)
        snapshot = json.dumps(snapshot_of(safe), ensure_ascii=False)
        if safe.excerpt is None or len(snapshot) > _MAX_SNAPSHOT:
            return self.without_log()
        return replace(self, excerpt=safe.excerpt.text, snapshot=snapshot)

    def without_log(self) -> "Conversation":
        return replace(self, excerpt="", snapshot="")

    def diagnosis(self) -> Diagnosis | None:
        if not self.excerpt:
            return None
        found = resumed(Excerpt.parse(self.excerpt), json.loads(self.snapshot))
        return found.with_versions(found.answer.environment.overridden(self.stated))

    def token(self) -> str:
        return signing.dumps(asdict(self), salt=_SALT, compress=True)

    @classmethod
    def of_token(cls, token: str) -> "Conversation":
        """One that has run out is empty. One that this portal did not sign is a `BadSignature`."""
        try:
            return cls(**signing.loads(token, salt=_SALT, max_age=KEPT_SECONDS))
        except signing.SignatureExpired:
            return cls()
