"""What a merge would leave behind: the parts of a duplicate that the merged case lacks."""

from dataclasses import dataclass

from kb.admin.boxes import Values, text_boxes, values_of
from kb.admin.differences import Difference, Line
from kb.models import Case

# The slug stays as an address, and these lists are joined whole.
_NEVER_LOST = ("slug", "state", "language", "phrasings", "tags", "related", "resolution_status")


@dataclass(frozen=True)
class Loss:
    case: Case
    parts: list[Difference]
    has_signature: bool  # logs that only it matched would get no sure answer


def loss_of(duplicate: Case, merged: Case) -> Loss:
    kept: dict[str, set[str]] = {}
    for name, text in values_of(merged).items():
        kept.setdefault(_pool(name), set()).update(text.split("\n"))
    gone: Values = {}
    for name, text in values_of(duplicate).items():
        if _pool(name) not in _NEVER_LOST:
            lines = (line for line in text.split("\n") if line not in kept.get(_pool(name), ()))
            gone[name] = "\n".join(filter(None, lines))
    if has_signature := _loses_signature(duplicate, merged):
        gone |= {name: text for name, text in values_of(duplicate).items() if "signature" in name}
    parts = [
        Difference("", label, [Line("removed", [(line, False)]) for line in text.split("\n")])
        for label, text in text_boxes(gone, with_choices=True)
    ]
    return Loss(duplicate, parts, has_signature)


def _pool(name: str) -> str:
    """A text may move between languages or rows, and a phrase between `all` and `any`."""
    if name in ("signature-all", "signature-any"):
        return "signature"
    return name.rpartition("-")[2]


def _loses_signature(duplicate: Case, merged: Case) -> bool:
    """Whether a log could satisfy the duplicate's phrases and not the merged ones."""
    own, new = (
        {part: set(case.signature.get(part, ())) for part in ("all", "any", "none")}
        for case in (duplicate, merged)
    )
    is_written, will_be_written = (bool(each["all"] or each["any"]) for each in (own, new))
    if not (is_written and will_be_written):
        return is_written != will_be_written and (is_written or not duplicate.logs)
    has_choice = not new["any"] or new["any"] & own["all"] or set() < own["any"] <= new["any"]
    return not (new["all"] <= own["all"] and has_choice and new["none"] <= own["none"])
