"""The versions of a merged case, which must rule out no reader whom one of its parts took in."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from kb.models import Case
from kb.versions import Environment
from kb.versions.applicability import Constraints, judge

_BEYOND_ALL = "9999.0.0"


def merged_affects(cases: Sequence[Case]) -> dict[str, Any]:
    """Any of the ranges, for each component that all who give ranges have one for."""
    stated = [case.affects for case in cases if case.affects]
    ranges = {
        name: list(dict.fromkeys(text for each in stated for text in _listed(each[name])))
        for name in (stated[0] if stated else ())
        if all(name in each for each in stated)
    }
    for case in cases:
        for versions in _seen_on(case):
            if _applies(case.affects, {}, versions) != "no":
                for name in ranges.keys() & versions.keys():
                    if _applies({name: ranges[name]}, {}, versions) == "no":
                        ranges[name].append(versions[name])
    # A fix that is not kept still tells that the versions before it were affected.
    kept_fix = merged_fixed_in(cases)
    for case in cases:
        if not case.affects and case.fixed_in != kept_fix:
            for name in ranges.keys() & case.fixed_in.keys():
                before = (f"<{version}" for version in _listed(case.fixed_in[name]))
                ranges[name] = list(dict.fromkeys([*ranges[name], *before]))
    return {name: each[0] if len(each) == 1 else each for name, each in ranges.items()}


def merged_fixed_in(cases: Sequence[Case]) -> dict[str, Any]:
    """The first case's that no other speaks against, or none.

    They are never joined: two versions of one component would mean a fix and its backport.
    """
    stated = (case.fixed_in for case in cases if case.fixed_in)
    agreed = (each for each in stated if not any(_disputes(case, each) for case in cases))
    return next(agreed, {})


def _disputes(case: Case, fixed_in: Constraints) -> bool:
    """Whether some reader would be told "already fixed" whom this case does not tell so."""
    if fixed_in == case.fixed_in:
        return False

    def is_newly_fixed(versions: Mapping[str, str]) -> bool:
        said_before = _applies(case.affects, case.fixed_in, versions)
        return _applies({}, fixed_in, versions) == "no" and said_before != "no"

    if any(map(is_newly_fixed, _seen_on(case))):
        return True
    # Where the case is silent on fixes and on the component, it has nothing to dispute.
    names = [name for name in fixed_in if case.fixed_in or name in case.affects]
    return any(
        is_newly_fixed({name: version})
        for name in names
        for version in _bounds(name, fixed_in, case.fixed_in, case.affects)
    )


def _bounds(name: str, *constraints: Constraints) -> Iterator[str]:
    """The versions at which an answer can change, and one just past each."""
    for each in constraints:
        for bound in re.findall(r"\d[\w.+-]*\w|\d", " ".join(_listed(each.get(name, [])))):
            yield from (bound, f"{bound}.1")
    yield _BEYOND_ALL


def _seen_on(case: Case) -> list[dict[str, str]]:
    return [*case.seen_on, *(log.get("environment", {}) for log in case.logs)]


def _applies(affects: Constraints, fixed_in: Constraints, versions: Mapping[str, str]) -> str:
    return judge(affects, fixed_in, Environment().overridden(versions)).applies


def _listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value
