"""Hints that an environment is not a combination which the packs' tables list."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from kb.packs import per_packs, rules_of
from kb.versions.environment import Environment
from kb.versions.order import compare, plain_version
from kb.versions.ranges import in_range

_NUMBERS = re.compile(r"\d{1,9}(?:\.\d{1,9})*")
# 0.1.dev1 is numbered after whichever tag its checkout saw. 2.7.1.dev20250724 is a dated release.
_BUILT_FROM_SOURCE = re.compile(r"dev\d{0,7}(?!\d)", re.I)

Row = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class CompatibilityHint:
    """For `component` at `version`, the table at `source` lists `other` at `listed`."""

    component: str
    version: str
    other: str
    other_version: str
    listed: tuple[str, ...]
    source: str
    by_name: bool = False  # no row says so, but the way in which the releases are numbered


@dataclass(frozen=True)
class Table:
    component: str
    source: str
    rows: Mapping[str, Row]  # by version, then by the other component
    with_patches: tuple[str, ...]  # components whose releases stand for their patches too
    numbered_after: Mapping[str, int]  # how many leading numbers it shares with another component

    @classmethod
    def of(cls, rule: Mapping[str, Any]) -> "Table":
        return cls(
            rule["component"],
            rule["source"],
            {
                version: {other: tuple(listed.split()) for other, listed in row.items()}
                for version, row in rule.get("rows", {}).items()
            },
            tuple(rule.get("with_patches", ())),
            {other: int(count) for other, count in rule.get("numbered_after", {}).items()},
        )

    def lists(self, row: Row, component: str, version: str) -> bool:
        """A version too vague to tell has the benefit of the doubt."""
        suffix = ".*" if component in self.with_patches else ""
        listed = row.get(component, ())
        return any(in_range(component, version, each + suffix) is not False for each in listed)


@per_packs
def tables() -> tuple[Table, ...]:
    return tuple(map(Table.of, rules_of("compatibility")))


def compatibility_hints(environment: Environment) -> list[CompatibilityHint]:
    known = {
        component: version
        for component, version in environment.versions.items()
        if component not in environment.conflicts
    }
    hints: dict[tuple[str, str], CompatibilityHint] = {}
    for find in (_against_rows, _against_numbering):
        for table in tables():
            for hint in find(table, known) if table.component in known else ():
                hints.setdefault((hint.component, hint.other), hint)
    return [hint for hint in hints.values() if not _is_listed_anywhere(hint)]


def _against_rows(table: Table, known: Mapping[str, str]) -> Iterator[CompatibilityHint]:
    name, version = table.component, known[table.component]
    row = next((row for key, row in table.rows.items() if compare(name, version, key) == 0), {})
    for other, listed in row.items():
        actual = known.get(other)
        if actual and not table.lists(row, other, actual) and _is_covered(other, actual):
            yield CompatibilityHint(name, version, other, actual, listed, table.source)


def _against_numbering(table: Table, known: Mapping[str, str]) -> Iterator[CompatibilityHint]:
    name, version = table.component, known[table.component]
    for other, count in table.numbered_after.items():
        ours, theirs = _numbers(version)[:count], _numbers(known.get(other, ""))
        if any(a != b for a, b in zip(ours, theirs, strict=False)):
            series = ".".join([*map(str, ours), "x"][:3])
            yield CompatibilityHint(
                name, version, other, known[other], (series,), table.source, True
            )


def _numbers(version: str) -> list[int]:
    found = _NUMBERS.match(plain_version(version))
    if found is None or _BUILT_FROM_SOURCE.search(version):
        return []
    return list(map(int, found[0].split(".")))


def _is_covered(component: str, version: str) -> bool:
    """The tables say nothing of a version released after all of them."""
    return any(
        in_range(component, version, f"<={listed}")
        for table in tables()
        for row in table.rows.values()
        for listed in row.get(component, ())
    )


def _is_listed_anywhere(hint: CompatibilityHint) -> bool:
    """The tables disagree in places, and a pair that any of them lists is no cause for worry."""
    for table in tables():
        for key, others in table.rows.items():
            row = {**others, table.component: (key,)}
            if table.lists(row, hint.component, hint.version) and table.lists(
                row, hint.other, hint.other_version
            ):
                return True
    return False
