"""How far an index has followed the database, and what it therefore lacks."""

from dataclasses import dataclass, field

from kb.models import Case, CaseChange, ChangeCounter
from kb.words.slang import slang_digest


@dataclass(frozen=True)
class Watermark:
    number: int  # every change up to this one is in the index
    # The newest history entry at the time. A database without it, such as an older copy that has
    # been edited since, has used the same numbers for other changes.
    entry: int
    entry_time: str
    slang: str = field(default_factory=slang_digest)  # that the cases were read by

    @classmethod
    def of_database(cls) -> "Watermark":
        number = ChangeCounter.objects.values_list("number", flat=True).first() or 0
        newest = Case.history.order_by("-pk").values_list("pk", "history_date").first()
        return cls(number, newest[0], newest[1].isoformat()) if newest else cls(number, 0, "")

    def leads_to(self, present: "Watermark") -> bool:
        """Whether catching up would make an index with this watermark right."""
        if self.number > present.number or self.slang != present.slang:
            return False
        if not self.entry or (self.entry, self.entry_time) == (present.entry, present.entry_time):
            return True
        return bool(Case.history.filter(pk=self.entry, history_date=self.entry_time).exists())

    def changes_since(self, limit: int | None = None) -> dict[int, int]:
        """The number of each later change, by case id."""
        changes = CaseChange.objects.filter(number__gt=self.number)
        return dict(changes.values_list("case_id", "number")[:limit])
