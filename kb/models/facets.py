"""What a case can be filtered, browsed and linked by."""

from collections.abc import Iterable, Mapping

from kb.markup import linked_slugs
from kb.models.case import PROSE_FIELDS, Case
from kb.models.derived import CaseFacet
from kb.versions.chips import chip_families, chip_family
from kb.versions.components import CHIP_COMPONENTS, canonical_component
from kb.versions.ranges import in_range, named_values


def facets_of(case: Case, codes: Iterable[str]) -> list[tuple[str, str]]:
    environments = [case.affects, case.fixed_in, *case.seen_on]
    environments += [log.get("environment", {}) for log in case.logs]
    named = {name for environment in environments for name in environment} - CHIP_COMPONENTS
    chips = {family for environment in environments for family in _families(environment)}
    prose = (text.get(name, "") for text in case.texts.values() for name in PROSE_FIELDS)
    values: dict[str, Iterable[str]] = {
        CaseFacet.Name.COMPONENT: {canonical_component(case.component), *named},
        CaseFacet.Name.TAG: set(case.tags),
        CaseFacet.Name.CODE: set(codes),
        CaseFacet.Name.CHIP: chips,
        CaseFacet.Name.LINK: {*case.related, *linked_slugs("\n".join(prose))},
    }
    return [(name, value) for name, found in values.items() for value in sorted(found) if value]


def _families(environment: Mapping[str, str | list[str]]) -> set[str]:
    """A value may be a range, such as `310, 310p` or `!=310p`."""
    if ranges := _as_list(environment.get("chip_family", [])):
        known = chip_families()
        return {each for each in known for text in ranges if in_range("chip_family", each, text)}
    chips = _as_list(environment.get("chip", []))
    return {chip_family(chip) or "" for text in chips for chip in named_values("chip", text)}


def _as_list(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value
