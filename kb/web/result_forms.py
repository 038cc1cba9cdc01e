"""What the forms of a result carry, since the portal keeps no paste."""

from dataclasses import dataclass, field, replace

from django.core import signing
from django.utils.translation import gettext as _

from kb.diagnosis import Diagnosis
from kb.diagnosis.excerpt import MAX_EXCERPT, Excerpt
from kb.diagnosis.excerpting import redacted, without_secrets
from kb.diagnosis.snapshot import resumed, snapshot_of
from kb.intake import LogRefusedError, read_paste

_SALT = "kb.web.result"


class ExcerptTooLongError(LogRefusedError):
    def __init__(self) -> None:
        super().__init__(_("An excerpt may have up to %s characters.") % MAX_EXCERPT)


@dataclass(frozen=True)
class Result:
    """A diagnosis, as one reader has it before them."""

    read: Diagnosis  # with the versions that the logs state
    stated: dict[str, str] = field(default_factory=dict)  # corrections to those
    # On someone else's shared result, the components that this reader has stated.
    own_components: list[str] | None = None

    @classmethod
    def from_form(cls, excerpt: str, signed: str) -> "Result":
        """Without a good signature, the excerpt is all that is known."""
        if len(excerpt) > MAX_EXCERPT:
            raise ExcerptTooLongError
        # The reader may have edited it since it was redacted.
        lines = without_secrets(Excerpt.parse(read_paste(excerpt).text))
        if not any(log.text.strip() for log in lines.logs):
            read_paste("")
        try:
            carried = signing.loads(signed, salt=_SALT)
        except signing.BadSignature:
            return cls(resumed(lines))
        return cls(resumed(lines, carried["snapshot"]), carried["stated"], carried["own"])

    @property
    def diagnosis(self) -> Diagnosis:
        environment = self.read.answer.environment
        return self.read.with_versions(environment.overridden(self.stated))

    @property
    def own_versions(self) -> dict[str, str]:
        """What a vote may record: the sharer's versions are not those of whoever has the link."""
        versions = self.diagnosis.answer.environment.versions
        if self.own_components is None:
            return versions
        return {name: versions[name] for name in self.own_components if name in versions}

    def redacted(self) -> "Result":
        return replace(self, read=redacted(self.read))

    def corrected(self, stated: dict[str, str]) -> "Result":
        if self.own_components is None:
            return replace(self, stated=stated)
        changed = [name for name in stated if stated[name] != self.stated.get(name)]
        return Result(self.read, stated, sorted({*self.own_components, *changed}))

    @property
    def excerpt(self) -> str:
        assert self.read.excerpt is not None
        return self.read.excerpt.text

    def signed(self) -> str:
        """The signature keeps anyone from sharing a verdict that the portal never gave."""
        snapshot = snapshot_of(self.read)
        carried = {"snapshot": snapshot, "stated": self.stated, "own": self.own_components}
        return signing.dumps(carried, salt=_SALT, compress=True)
