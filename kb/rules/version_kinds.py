"""The kinds of rules by which versions are read and compared."""

import re
from collections.abc import Iterator
from typing import Any

from kb.rules.kind import (
    ADDRESS,
    NUMBER,
    TEXT,
    TEXT_MAP,
    TEXTS,
    WORDING,
    Expression,
    Kind,
    Rule,
    Shape,
    choice,
)
from kb.versions import read_environment
from kb.versions.chips import chip_families, chip_family
from kb.versions.compatibility import Table, compatibility_hints
from kb.versions.components import ORDERS, canonical_component, components
from kb.versions.formats import STRENGTHS, anchors_of, format_of
from kb.versions.ranges import VersionError, check_version
from kb.versions.reader import LONGEST_ANCHOR, read_by_format

_NAME = Shape(
    "lower-case letters, digits and _",
    lambda value: TEXT.fits(value) and bool(re.fullmatch("[a-z][a-z0-9_]{0,39}", value)),
)
_NAMES = Shape(
    "a list of names of up to 40 bytes",
    lambda value: TEXTS.fits(value) and all(len(each.encode()) <= 40 for each in value),
)
# Rules are timed before their pack is active, when its components' shapes are not yet known.
_ANY_VERSION = r"(?:\d{1,4}\.\d{1,3})"


def _mapping_of(description: str, values: Shape) -> Shape:
    def fits(value: Any) -> bool:
        return isinstance(value, dict) and all(map(values.fits, value.values()))

    return Shape(description, fits)


def _differences(rule: Rule, results: dict[str, str]) -> Iterator[str]:
    for sample, wanted in rule["samples"].items():
        if (got := results[sample]) != wanted:
            got, wanted = (f"“{each}”" if each else "nothing" for each in (got, wanted))
            yield f"gives {got} for its sample “{sample}”, and not {wanted}"


def _unknown(names: list[str]) -> list[str]:
    return [
        f"names the component {name}, which no components.yaml has"
        for name in dict.fromkeys(names)
        if name not in components()
    ]


def _expressions(rule: Rule, *fields: str) -> Iterator[Expression]:
    for field in filter(rule.__contains__, fields):
        # The reader puts each inside a larger pattern, and runs that on bytes.
        source = f"(?i:{rule[field]})".replace("VERSION", _ANY_VERSION)
        re.compile(source.encode())
        yield Expression(field, source, is_anchored=True, is_selective=field == "pattern")


def _try_component(rule: Rule) -> Iterator[str]:
    read = {each: read_environment(each).versions.get(rule["name"], "") for each in rule["samples"]}
    yield from _differences(rule, read)
    for alias in rule.get("aliases", ()):
        if (owner := canonical_component(alias)) != rule["name"]:
            yield f"has the alias {alias}, which already means {owner}"


def _try_topic(rule: Rule) -> Iterator[str]:
    for sample in rule["samples"]:
        if canonical_component(sample) != rule["name"]:
            yield f"is not what its sample “{sample}” names"


def _chip_expressions(rule: Rule) -> Iterator[Expression]:
    yield from _expressions(rule, "pattern")
    for pattern in rule["families"].values():
        yield Expression("families", f"(?i:{pattern})", is_anchored=True)


def _try_chips(rule: Rule) -> Iterator[str]:
    return _differences(rule, {each: chip_family(each) or "" for each in rule["samples"]})


def _try_format(rule: Rule) -> Iterator[str]:
    anchors = anchors_of(rule)
    if unknown := _unknown([rule["component"]]):
        yield from unknown
    elif rule["pattern"].count("VERSION") + rule["pattern"].count("(?P<version>") != 1:
        yield "needs VERSION once in its `pattern`, where the version stands"
    elif not anchors or max(len(each.encode()) for each in anchors) > LONGEST_ANCHOR:
        yield f"needs a `pattern` that opens with 1 to {LONGEST_ANCHOR} plain bytes, or `starts`"
    else:
        form = format_of(rule)
        yield from _differences(
            rule, {each: read_by_format(each, form) for each in rule["samples"]}
        )
    for family in set(rule.get("families", {}).values()).difference(chip_families()):
        yield f"names the chip family {family}, which no chips.yaml has"


def _try_table(rule: Rule) -> Iterator[str]:
    table = Table.of(rule)
    others = [*table.numbered_after, *(other for row in table.rows.values() for other in row)]
    yield from _unknown([table.component, *others])
    for key, row in table.rows.items():
        listed = [(other, version) for other, versions in row.items() for version in versions]
        for component, version in [(table.component, key), *listed]:
            try:
                check_version(component, version)
            except VersionError as error:
                yield f"has a row {key} in which {str(error).removesuffix('.')}"
    hinted = {
        sample: " ".join(
            hint.other
            for hint in compatibility_hints(read_environment(sample))
            if hint.component == table.component
        )
        for sample in rule["samples"]
    }
    yield from _differences(rule, hinted)


VERSION_KINDS = {
    "components": Kind(
        {"name": _NAME},
        _try_component,
        {"label": WORDING, "aliases": _NAMES, "in_text": _NAMES, "order": choice(*ORDERS)}
        | dict.fromkeys(("looks_like", "in_paths", "unless"), TEXT),
        lambda rule: _expressions(rule, "looks_like", "in_paths", "unless"),
        samples=TEXT_MAP,
    ),
    "topics": Kind({"name": _NAME}, _try_topic, {"label": WORDING, "aliases": _NAMES}),
    "chips": Kind(
        {"families": TEXT_MAP},
        _try_chips,
        {"pattern": TEXT} | dict.fromkeys(("brands", "mixed_case", "ambiguous"), TEXTS),
        _chip_expressions,
        samples=TEXT_MAP,
    ),
    "version_formats": Kind(
        {"component": TEXT, "pattern": TEXT},
        _try_format,
        {"strength": choice(*STRENGTHS), "after": TEXT, "families": TEXT_MAP}
        | dict.fromkeys(("starts", "followed_by"), TEXTS),
        lambda rule: _expressions(rule, "pattern", "after"),
        samples=TEXT_MAP,
    ),
    "compatibility": Kind(
        {"component": TEXT, "source": ADDRESS},
        _try_table,
        {
            "rows": _mapping_of("a mapping of versions to those of other components", TEXT_MAP),
            "with_patches": TEXTS,
            "numbered_after": _mapping_of("a mapping of components to whole numbers", NUMBER),
        },
        samples=TEXT_MAP,
    ),
}
