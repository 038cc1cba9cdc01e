"""How a record's lists and versions are written in a text box, and read back."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from kb.records.converted_versions import refuse_converted
from kb.versions.components import canonical_component
from kb.versions.ranges import VersionError, check_range, check_version

_ITEM_BREAK = re.compile(r"[,;，；、\n]")  # hccl, network
# "cann: >=8.0", "torch npu：2.1", then without the colon: "cann>=8.0", "torch 2.1"
_NAMED = (
    re.compile(r"(\w[\w .-]{0,59})[:：](.*)"),
    re.compile(r"([^\W\d][\w.-]{0,59})(?=[\s<>=!≥≤])(.*)"),
)


@dataclass(frozen=True)
class Notation:
    write: Callable[[Any], str]
    read: Callable[[str], Any]  # may raise Django's ValidationError


def _parts(text: str, breaks: re.Pattern[str] | None = None) -> list[str]:
    parts = breaks.split(text) if breaks else text.split("\n")
    return [part.strip() for part in parts if part.strip()]


def _name_and_version(text: str) -> tuple[str, str]:
    refuse_converted(text)
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _NAMED)), None)
    if not found or not found[2].strip():
        raise ValidationError(
            _("“%(text)s” needs a component and a version, as in cann: 8.0.RC2.")
            % {"text": text[:80]}
        )
    return canonical_component(found[1]), found[2].strip()


def _write_environment(versions: Mapping[str, str]) -> str:
    return ", ".join(f"{name}: {version}" for name, version in sorted(versions.items()))


def _read_environment(text: str) -> dict[str, str]:
    versions: dict[str, str] = {}
    for name, version in map(_name_and_version, _parts(text, _ITEM_BREAK)):
        if name in versions:
            raise ValidationError(_("One environment has one version of %s.") % name)
        versions[name] = version.lstrip("= ")
    return versions


def _write_choices(versions: Mapping[str, str | list[str]]) -> str:
    return "\n".join(
        f"{name}: {each}"
        for name, value in sorted(versions.items())
        for each in ([value] if isinstance(value, str) else value)
    )


def _read_choices(
    text: str, check: Callable[[str, str], None], complaint: str
) -> dict[str, str | list[str]]:
    """A line for each; a component on several lines means any of them."""
    choices: dict[str, list[str]] = {}
    for line in _parts(text):
        name, version = _name_and_version(line)
        refuse_converted(version)
        try:
            check(name, version)
        except VersionError as error:
            reason = _(error.sentence) % error.values
            raise ValidationError([complaint % {"text": line[:80]}, reason]) from error
        choices.setdefault(name, []).append(version)
    return {name: each[0] if len(each) == 1 else each for name, each in choices.items()}


def _read_ranges(text: str) -> dict[str, str | list[str]]:
    complaint = _("“%(text)s” is not a range such as cann: >=8.0.RC1, <8.1.RC1.")
    return _read_choices(text, check_range, complaint)


def _read_releases(text: str) -> dict[str, str | list[str]]:
    complaint = _("“%(text)s” is not one version, such as cann: 8.1.RC1.")
    return _read_choices(text, check_version, complaint)


def _write_sources(sources: Sequence[Mapping[str, str]]) -> str:
    return "\n".join(f"{each['url']} {each.get('title', '')}".strip() for each in sources)


def _read_sources(text: str) -> list[dict[str, str]]:
    return [
        dict(zip(("url", "title"), line.split(maxsplit=1), strict=False)) for line in _parts(text)
    ]


TEXT = Notation(str, str)
FLAG = Notation(lambda is_set: "true" if is_set else "", str)
LINES = Notation("\n".join, _parts)
ITEMS = Notation(", ".join, lambda text: _parts(text, _ITEM_BREAK))
ENVIRONMENT = Notation(_write_environment, _read_environment)
ENVIRONMENTS = Notation(
    lambda environments: "\n".join(map(_write_environment, environments)),
    lambda text: [_read_environment(line) for line in _parts(text)],
)
RANGES = Notation(_write_choices, _read_ranges)
RELEASES = Notation(_write_choices, _read_releases)
SOURCES = Notation(_write_sources, _read_sources)
