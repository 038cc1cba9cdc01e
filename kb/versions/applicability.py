"""Whether a case applies to an environment, and why."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from kb.versions.chips import chip_families, chip_family, is_ambiguous
from kb.versions.components import canonical_component, ships_rcs
from kb.versions.environment import Environment
from kb.versions.order import leading, place, sides
from kb.versions.ranges import in_range, named_values

Constraints = Mapping[str, str | list[str]]
ReasonKind = Literal[
    "affected", "not_affected", "before_fix", "has_fix", "missing", "conflict", "unordered"
]
ALTERNATIVES_SEPARATOR = " / "
APPLIES_ORDER = {"yes": 0, "unknown": 1, "no": 2}  # of cases that are otherwise equal


@dataclass(frozen=True)
class Reason:
    kind: ReasonKind
    component: str
    wanted: str  # the range or the fixed version that decided; alternatives are joined by " / "
    actual: str  # empty where the version is missing


@dataclass(frozen=True)
class Applicability:
    applies: Literal["yes", "no", "unknown"]
    reasons: tuple[Reason, ...]


def judge(affects: Constraints, fixed_in: Constraints, environment: Environment) -> Applicability:
    """A "no" carries only the reasons that rule the case out; other answers carry them all."""
    reasons = []
    for constraints, decide in ((affects, _affected), (fixed_in, _fixed)):
        for name, value in constraints.items():
            component = canonical_component(name)
            wanted = [text for text in ([value] if isinstance(value, str) else value) if text]
            if not wanted:
                continue
            actual = environment.versions.get(component, "")
            kind: ReasonKind
            if component == "chip" and not actual and _of_other_families(wanted, environment):
                kind, actual = "not_affected", environment.versions["chip_family"]
            elif not actual:
                kind = "missing"
            elif component in environment.conflicts:
                kind = "conflict"
            else:
                kind, wanted = decide(component, actual, wanted)
            reasons.append(Reason(kind, component, ALTERNATIVES_SEPARATOR.join(wanted), actual))

    kinds = {reason.kind for reason in reasons}
    # With one component fixed and another not, the case does not say whether one is enough.
    if "not_affected" in kinds or ("has_fix" in kinds and "before_fix" not in kinds):
        ruling_out = (each for each in reasons if each.kind in ("not_affected", "has_fix"))
        return Applicability("no", tuple(ruling_out))
    settled = kinds and kinds <= {"affected", "before_fix"}
    return Applicability("yes" if settled else "unknown", tuple(reasons))


def _of_other_families(ranges: list[str], environment: Environment) -> bool:
    """Who has an A2 of any kind has no 310P3."""
    family = environment.versions.get("chip_family")
    if family not in chip_families() or "chip_family" in environment.conflicts:
        return False
    named = [named_values("chip", text) for text in ranges]
    return all(named) and all(
        chip_family(chip) not in (None, family) and not is_ambiguous(chip)
        for chips in named
        for chip in chips
    )


def _affected(component: str, actual: str, ranges: list[str]) -> tuple[ReasonKind, list[str]]:
    answers = [in_range(component, actual, text) for text in ranges]
    if True in answers:
        return "affected", [ranges[answers.index(True)]]
    return "unordered" if None in answers else "not_affected", ranges


def _fixed(component: str, actual: str, fixes: list[str]) -> tuple[ReasonKind, list[str]]:
    """A fix in the version's own series decides. Failing that, it must be past every fix."""
    own = [fix for fix in fixes if _in_series_of(component, actual, fix)]
    found = {fix: sides(component, actual, fix) for fix in own or fixes}
    passed = [fix for fix in found if -1 not in found[fix]]
    ahead = [fix for fix in found if found[fix] == {-1}]
    if passed and (own or len(passed) == len(found)):
        return "has_fix", passed
    if len(passed) + len(ahead) == len(found):
        return "before_fix", ahead
    return "unordered", list(found)


def _in_series_of(component: str, actual: str, fix: str) -> bool:
    ours, theirs = place(component, actual), place(component, fix)
    if ours is None or theirs is None:
        return False
    # A patch such as 8.0.RC2.2 serves 8.0.RC2 alone, which takes four numbers in the order.
    depth = 4 if ships_rcs(component) and len(theirs.low.release) > 4 else 2
    return leading(ours.low, depth) <= leading(theirs.low, depth) <= leading(ours.high, depth)
