"""What a kind of rule tells the checker about itself."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Rule = Mapping[str, Any]


class Shape(NamedTuple):
    """What a field's value must be."""

    description: str
    fits: Callable[[Any], bool]


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _is_text_map(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(each, str) for each in value.values())


def choice(*values: str) -> Shape:
    return Shape(f"one of {', '.join(values)}", lambda value: value in values)


TEXT = Shape("a text", _is_text)
TEXTS = Shape(
    "a list of texts (put a text with a colon in quotes)",
    lambda value: isinstance(value, list) and all(map(_is_text, value)),
)
TEXT_MAP = Shape("a mapping of texts to texts", _is_text_map)
MAPPING = Shape("a mapping", lambda value: isinstance(value, dict))
WORDING = Shape(
    "a text, or one for each language",
    lambda value: _is_text(value) or (bool(value) and _is_text_map(value)),
)
NUMBER = Shape("a whole number", lambda value: isinstance(value, str) and value.isdecimal())
ADDRESS = Shape(
    "an address that starts with https:// or http://",
    lambda value: isinstance(value, str) and value.startswith(("https://", "http://")),
)
FLAG = choice("true", "false")


class Expression(NamedTuple):
    """A regular expression of a rule, as its reader uses it."""

    field: str
    source: str
    is_anchored: bool = False  # tried at given places, and not searched for
    is_selective: bool = True  # it may match neither nothing nor everything
    flags: int = 0


@dataclass(frozen=True)
class Kind:
    required: Mapping[str, Shape]
    # Called with the pack active: what is wrong with the rule's samples, as ends of sentences.
    try_samples: Callable[[Rule], Iterable[str]]
    optional: Mapping[str, Shape] = field(default_factory=dict)
    expressions: Callable[[Rule], Iterable[Expression]] = lambda rule: ()
    either: tuple[str, ...] = ()  # exactly one of these optional fields is needed
    samples: Shape = TEXTS

    @property
    def fields(self) -> Mapping[str, Shape]:
        return {"name": TEXT, "samples": self.samples, **self.required, **self.optional}
