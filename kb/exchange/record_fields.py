"""From one record of a file to the fields of a case."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.serializers import ValidationError

from kb.exchange.problems import CaseFileError, CheckedRecord, FieldPath, FileRecord
from kb.models import Case
from kb.records import RECORD_FIELDS, CaseRecord, apply_record, describe_errors

# These cannot be empty, so a blank one says nothing: an empty `state` must not publish a draft.
_NEVER_EMPTY = ("slug", "language", "kind", "state", "resolution_status")
_EMPTY = {name: getattr(Case(), name) for name in RECORD_FIELDS}


def checked_fields(record: FileRecord, schema: CaseRecord) -> dict[str, Any]:
    """A field left blank in a file (`cause:`, null, an empty cell) is an empty one."""
    if not record.is_mapping:
        raise CaseFileError(_("%s: a record is a set of fields, such as title.") % record.place)
    data = {
        name: _EMPTY.get(name, "") if value in (None, "") else _without_nulls(value)
        for name, value in record.data.items()
        if value not in (None, "") or name not in _NEVER_EMPTY
    }
    try:
        return dict(schema.run_validation(data))
    except ValidationError as error:
        raise CaseFileError(*sentences(record, error)) from error


def applied(records: Sequence[CheckedRecord], case: Case) -> Case:
    """A copy of the case with these records' fields."""
    case = copy.copy(case)
    for each in records:
        fields = each.fields | _with_absent_cells(each, case)
        try:
            apply_fields(case, fields, each.record.parts)
        except ValidationError as error:
            raise CaseFileError(*sentences(each.record, error)) from error
    return case


def _with_absent_cells(checked: CheckedRecord, case: Case) -> dict[str, Any]:
    """Several columns make up these lists, and a short row may reach only some of them."""
    lists: dict[str, Any] = {
        name: copy.deepcopy(checked.fields[name])
        for name in ("logs", "seen_on")
        if name in checked.fields and any(path[0] == name for path in checked.record.absent)
    }
    for path in (each for each in checked.record.absent if each[0] in lists):
        match path:
            case ("logs", number, part) if 0 <= (index := int(number) - 1) < len(case.logs):
                if part == "text":
                    lists["logs"].append(case.logs[index])
                elif part in case.logs[index] and index < len(checked.fields["logs"]):
                    lists["logs"][index][part] = case.logs[index][part]
            case ("seen_on", component) if case.seen_on:
                first = (lists["seen_on"] or [{}])[0]
                kept = {name: each for name, each in case.seen_on[0].items() if name == component}
                lists["seen_on"] = [first | kept, *case.seen_on[1:]]
    return lists


def apply_fields(case: Case, fields: Mapping[str, Any], parts: Sequence[FieldPath] = ()) -> Case:
    """As `apply_record`; but where `parts` names parts of a field, its other parts stay."""
    merged = dict(fields)
    for name in {path[0] for path in parts}:
        merged[name] = copy.deepcopy(getattr(case, name))
    for name, *keys in parts:
        _copy_part(fields[name], merged[name], keys)
    # A sheet may have a column for each language, the case's own among them.
    language = merged.get("language", case.language)
    own = merged["translations"].get(language, {}) if parts and "translations" in merged else {}
    if own and not any(fields.get(name) for name in own):
        merged |= merged["translations"].pop(language)
    return apply_record(case, merged)


def sentences(record: FileRecord, error: ValidationError) -> Iterator[str]:
    for name, message in describe_errors(error.detail):
        yield f"{record.place}: {name}: {message}"


def _copy_part(source: Mapping[str, Any], target: dict[str, Any], keys: Sequence[str]) -> None:
    key, *deeper = keys
    if deeper:
        _copy_part(source.get(key, {}), target.setdefault(key, {}), deeper)
    else:
        target[key] = source.get(key)
    if not target[key]:
        del target[key]


def _without_nulls(value: Any, depth: int = 4) -> Any:
    if isinstance(value, dict) and depth:
        return {
            key: _without_nulls(each, depth - 1) for key, each in value.items() if each is not None
        }
    if isinstance(value, list) and depth:
        return [_without_nulls(each, depth - 1) for each in value if each is not None]
    return value
