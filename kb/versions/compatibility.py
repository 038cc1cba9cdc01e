"""Hints that an environment is not a combination which the official tables list."""

from dataclasses import dataclass
from functools import cache

import yaml

from kb.assets import asset_folder
from kb.versions.environment import Environment
from kb.versions.order import compare
from kb.versions.ranges import in_range


@dataclass(frozen=True)
class CompatibilityHint:
    """For `component` at `version`, the table at `source` lists `other` at `listed`."""

    component: str
    version: str
    other: str
    other_version: str
    listed: tuple[str, ...]
    source: str


@dataclass(frozen=True)
class Table:
    component: str
    source: str
    rows: dict[str, dict[str, tuple[str, ...]]]  # by version, then by the other component


@cache
def tables() -> tuple[Table, ...]:
    text = (asset_folder("fixtures") / "packs/ascend/rules/compatibility.yaml").read_text(
        encoding="utf-8"
    )
    # BaseLoader builds nothing but strings, lists and mappings, so 2.10 stays 2.10.
    return tuple(
        Table(
            table["component"],
            table["source"],
            {
                version: {other: tuple(listed.split()) for other, listed in row.items()}
                for version, row in table["rows"].items()
            },
        )
        for table in yaml.load(text, Loader=yaml.BaseLoader)
    )


def compatibility_hints(environment: Environment) -> list[CompatibilityHint]:
    known = {
        component: version
        for component, version in environment.versions.items()
        if component not in environment.conflicts
    }
    hints = []
    vouched_for: list[set[str]] = []
    for table in tables():
        version = known.get(table.component)
        if version is None:
            continue
        fitting = {table.component}
        for other, listed in _row(table, version).items():
            actual = known.get(other)
            if actual and not _unlisted(other, actual, listed):
                fitting.add(other)
            elif actual and _covered(table, other, actual):
                hints.append(
                    CompatibilityHint(table.component, version, other, actual, listed, table.source)
                )
        vouched_for.append(fitting)
    # The tables disagree in places, and a pair that either of them lists is no cause for worry.
    return [
        hint
        for hint in hints
        if not any({hint.component, hint.other} <= fitting for fitting in vouched_for)
    ]


def _row(table: Table, version: str) -> dict[str, tuple[str, ...]]:
    rows = (row for key, row in table.rows.items() if compare(table.component, version, key) == 0)
    return next(rows, {})


def _unlisted(component: str, version: str, listed: tuple[str, ...]) -> bool:
    # The tables name CANN and torch releases, which stand for their alphas and patches too.
    suffix = ".*" if component in ("cann", "torch") else ""
    return all(in_range(component, version, each + suffix) is False for each in listed)


def _covered(table: Table, component: str, version: str) -> bool:
    """A table says nothing of a version released after it."""
    return any(
        in_range(component, version, f"<={listed}")
        for row in table.rows.values()
        for listed in row.get(component, ())
    )
