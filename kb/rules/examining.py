"""The checks of a pack's rules, run as a program since they activate packs and set timers."""

import json
import pickle
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from typing import Any

from kb.packs import Pack, PackError, activate
from kb.rules.code_kinds import faults_in_codes, faults_in_look_ups
from kb.rules.growth import OutOfTime, cpu_limit, outgrows_its_line
from kb.rules.kind import Expression, Kind, Rule
from kb.rules.kinds import KINDS
from kb.signatures import extract_signature

_RULE_SECONDS = 10  # of CPU time for a rule's samples, with the building of the tables
# No useful pattern matches all of these.
_UNLIKE_LINES = (
    "Loading the model took 12 seconds",
    "ValueError: shapes (3, 4) and (5, 6) do not fit",
    "saved checkpoint 7 to /data/run/last.pt",
    "Epoch 2 of 10, loss=0.25, remaining: a minute",
)


def faults_of(pack: Pack, others: Sequence[Pack]) -> list[str]:
    """Samples are tried only when all else is sound, as one bad rule would fail the others'."""
    faults = [fault for path in pack.paths("rules") for fault in _of_file(pack, path)]
    faults += faults_in_codes(pack)
    if faults:
        return faults
    activate([*others, pack])
    try:
        with cpu_limit(_RULE_SECONDS):
            extract_signature("\n".join([*_UNLIKE_LINES, "报错 ValueError: 1"]))
    except (re.error, OutOfTime) as error:
        return [f"rules/ has a pattern that cannot be used beside the others: {error}."]
    return list(faults_in_look_ups(pack)) + [
        f"{path}: the rule {rule['name']} {fault}."
        for path in filter(_is_rule_file, pack.paths("rules"))
        for rule in pack.read(path) or ()
        for fault in _of_samples(KINDS[_kind_of(path)], rule | {"pack": pack.name})
    ]


def _is_rule_file(path: str) -> bool:
    return not (path.rpartition("/")[2].startswith(".") or path.lower().endswith(".md"))


def _kind_of(path: str) -> str:
    return path.removeprefix("rules/").removesuffix(".yaml")


def _of_file(pack: Pack, path: str) -> Iterator[str]:
    if not _is_rule_file(path):
        return
    kind = KINDS.get(_kind_of(path)) if path.endswith(".yaml") else None
    if kind is None:
        hint = _hint(path.removeprefix("rules/"), [f"{name}.yaml" for name in KINDS])
        yield f"{path} is no kind of rule. {hint}"
        return
    try:
        rules = pack.read(path) or []
    except PackError as error:
        yield " ".join(str(error).split())
        return
    if not isinstance(rules, list):
        yield f"{path} must be a list of rules, each starting with “- name:”."
        return
    names = Counter[str]()
    for number, rule in enumerate(rules, 1):
        name = rule.get("name") if isinstance(rule, dict) else None
        label = f"rule number {number}"
        if name and isinstance(name, str):
            label = f"the rule {name}"
            names[name] += 1
        for fault in list(_of_fields(kind, rule)) or _of_expressions(kind, rule):
            yield f"{path}: {label} {fault}{'' if fault.endswith(('.', '?')) else '.'}"
    yield from (f"{path}: {n} rules are named {name}." for name, n in names.items() if n > 1)


def _hint(name: str, known: Iterable[str]) -> str:
    known = sorted(known)
    close = get_close_matches(name, known, 1, 0.75)
    return f"Is {close[0]} meant?" if close else f"Known are: {', '.join(known)}."


def _of_fields(kind: Kind, rule: Any) -> Iterator[str]:
    if not isinstance(rule, dict):
        yield "must be a mapping of fields, starting with “name:”"
        return
    needed = ("name", "samples", *kind.required)
    yield from (f"has no `{name}`" for name in needed if not rule.get(name))
    if kind.either and sum(name in rule for name in kind.either) != 1:
        yield f"needs exactly one of `{'` and `'.join(kind.either)}`"
    for name, value in rule.items():
        if name not in kind.fields:
            yield f"has an unknown field, `{name}`. {_hint(name, kind.fields)}"
        elif (value or name not in needed) and not kind.fields[name].fits(value):
            yield f"needs as its `{name}` {kind.fields[name].description}"


def _of_expressions(kind: Kind, rule: Rule) -> Iterator[str]:
    try:
        for expression in kind.expressions(rule):
            if fault := _of_expression(expression):
                yield f"has a `{expression.field}` {fault}"
    except (re.error, OverflowError, RecursionError) as error:
        yield f"has a regular expression that is not valid: {error}"


def _of_expression(expression: Expression) -> str:
    pattern = re.compile(expression.source, expression.flags)
    find = pattern.match if expression.is_anchored else pattern.search
    if line := outgrows_its_line(pattern, is_anchored=expression.is_anchored):
        return (
            f"whose time grows faster than its line, as on {line[:40]!r}…. Give each repeat a"
            r" limit, such as .{0,200} or \w{1,60}, and put no repeat inside another"
        )
    if not expression.is_selective:
        return ""
    try:
        with cpu_limit(1):
            if find(""):
                return "that matches the empty string"
            return "that matches every line" if all(map(find, _UNLIKE_LINES)) else ""
    except OutOfTime:
        return "whose time grows faster than its line"


def _of_samples(kind: Kind, rule: Rule) -> list[str]:
    try:
        with cpu_limit(_RULE_SECONDS):
            return list(kind.try_samples(rule))
    except OutOfTime:
        return ["takes too long on its samples"]
    except (re.error, LookupError, TypeError, ValueError) as error:
        return [f"cannot be used: {type(error).__name__}: {error}"]


if __name__ == "__main__":
    checked, *rest = (Pack(*each) for each in pickle.load(sys.stdin.buffer))
    json.dump(faults_of(checked, rest), sys.stdout)
