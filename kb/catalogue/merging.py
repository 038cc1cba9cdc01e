"""Merges a pack's new text with local edits, part by part, from the text that both began with."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from rest_framework.serializers import ValidationError

from kb.catalogue.offers import record_of
from kb.matching.trial import publication_problems
from kb.models import Case
from kb.models.case import TRANSLATED_FIELDS
from kb.models.packs import Record
from kb.records import RECORD_FIELDS, CaseRecord

# ("kind",), ("affects", "cann") or ("text", "zh-hans", "cause"): the case's own words go by
# their language too, as either side may make a translation the original.
Part = tuple[str, ...]
Parts = dict[Part, Any]

TEXT = "text"
_MAPPINGS = ("signature", "affects", "fixed_in")
_LISTS = ("logs", "seen_on", "captures", "phrasings", "tags", "related", "sources")
_PROOF = ("signature", "logs")


class Merge(NamedTuple):
    record: Record
    conflicts: list[Part]  # in each of them the record has the local value


def merge(base: Record, local: Record, offered: Record) -> Merge:
    if local in (base, offered):
        return Merge(offered, [])
    was, ours, theirs = parts_of(base), parts_of(local), parts_of(offered)
    # The parts that the pack has changed, and in which the two still differ.
    changed = [
        part for part in theirs | was if theirs.get(part) not in (was.get(part), ours.get(part))
    ]
    taken: Parts = {}
    for part in changed:
        if ours.get(part) == was.get(part):
            taken[part] = theirs.get(part)
        elif part[0] in _LISTS:
            items = _merged_items(*(each.get(part, []) for each in (was, ours, theirs)))
            taken |= {} if items is None else {part: items}
    if any(part[0] == TEXT and part[-1] == "resolution" for part in {*changed} - taken.keys()):
        taken.pop(("resolution_status",), None)  # it speaks of the pack's fix, not of ours
    if taken and _breaks_signature(record_from(ours | taken), local, offered):
        taken = {part: value for part, value in taken.items() if part[0] not in _PROOF}
    if taken and not is_valid(record_from(ours | taken)):
        taken = {}
    return Merge(record_from(ours | taken), [part for part in changed if part not in taken])


def with_parts(record: Record, source: Record, parts: Iterable[Part]) -> Record:
    values = parts_of(source)
    return record_from(parts_of(record) | {part: values.get(part) for part in parts})


def parts_of(record: Record) -> Parts:
    """Only those that are not empty."""
    parts: Parts = {}
    for name, value in record.items():
        if name in TRANSLATED_FIELDS:
            parts[TEXT, record["language"], name] = value
        elif name == "translations":
            for language, fields in value.items():
                parts |= {(TEXT, language, field): text for field, text in fields.items()}
        elif name in _MAPPINGS:
            parts |= {(name, key): each for key, each in value.items()}
        elif name in RECORD_FIELDS:
            parts[name,] = value
    return {part: value for part, value in parts.items() if value}


def record_from(parts: Parts) -> Record:
    record = record_of(Case())
    for (name, *keys), value in parts.items():
        if not value:
            continue
        if name == TEXT and keys[0] == parts.get(("language",)):
            record[keys[1]] = value
        elif name == TEXT:
            record["translations"].setdefault(keys[0], {})[keys[1]] = value
        elif keys:
            record[name][keys[0]] = value
        else:
            record[name] = value
    return record


def is_valid(record: Record) -> bool:
    try:
        CaseRecord().run_validation(record)
    except ValidationError:
        return False
    return True


def _merged_items(was: list[Any], ours: list[Any], theirs: list[Any]) -> list[Any] | None:
    """What either side added or removed; None if each put something else in an item's place."""
    added = [item for item in ours if item not in was and item not in theirs]
    is_replaced = any(item not in ours and item not in theirs for item in was)
    if is_replaced and (added or any(item not in was + ours for item in theirs)):
        return None
    return [item for item in theirs if item in ours or item not in was] + added


def _breaks_signature(merged: Record, *sides: Record) -> bool:
    """One side's signature may miss the other side's examples."""
    if any(all(merged[name] == side.get(name) for name in _PROOF) for side in sides):
        return False
    return bool(publication_problems(Case(**merged)))
