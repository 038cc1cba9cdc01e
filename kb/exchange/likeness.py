"""How two states of a case differ, and whether they are the same case at all."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from kb.exchange.problems import FieldPath
from kb.models import Case
from kb.models.case import PROSE_FIELDS
from kb.records import RECORD_FIELDS

ALIKE = 0.6  # the share of words that two texts have in common, if one was made from the other

_WORD = re.compile(r"[a-z0-9_]+|[^\W_]")  # torch_npu, or one Chinese character

Parts = dict[FieldPath, Any]


def parts_of(case: Case) -> Parts:
    """Each value that can be edited by itself: a field, one language's title, one range."""
    return dict(_leaves({name: getattr(case, name) for name in RECORD_FIELDS}))


def _leaves(holder: Mapping[str, Any], path: FieldPath = ()) -> Iterator[tuple[FieldPath, Any]]:
    for key, value in holder.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*path, key))
        elif value:
            yield (*path, key), value


def fields_from(parts: Parts) -> dict[str, Any]:
    blank = Case()
    fields = {name: getattr(blank, name) for name in RECORD_FIELDS}
    for (*keys, last), value in parts.items():
        holder: Any = fields
        for key in keys:
            holder = holder.setdefault(key, {})
        holder[last] = value
    return fields


def differing(one: Parts, other: Parts) -> set[FieldPath]:
    return {path for path in one.keys() | other.keys() if one.get(path) != other.get(path)}


def likeness(one: Any, other: Any) -> float:
    first, second = (Counter(_WORD.findall(str(each or "").casefold())) for each in (one, other))
    return 2 * (first & second).total() / max(first.total() + second.total(), 1)


def title_key(title: str) -> str:
    return " ".join(unicodedata.normalize("NFC", title).casefold().split()).rstrip(".。")


def is_same_case(fields: Mapping[str, Any], case: Case) -> bool:
    """By its title, or by its prose where the title was rewritten."""
    if title_key(fields.get("title", "")) == title_key(case.title):
        return True
    given = " ".join(fields.get(name, "") for name in PROSE_FIELDS)
    return likeness(given, " ".join(getattr(case, name) for name in PROSE_FIELDS)) >= ALIKE
