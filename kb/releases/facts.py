"""What the index has to say about one error."""

from dataclasses import dataclass, field
from typing import Literal

NameKind = Literal["import", "module", "attribute", "keyword", "architecture"]


@dataclass(frozen=True)
class Span:
    """A run of indexed releases."""

    first: str
    last: str
    before: str | None  # the indexed release on each side, if there is one
    after: str | None
    has_gap_before: bool  # releases that are not indexed lie between the two
    has_gap_after: bool


@dataclass(frozen=True)
class Caller:
    name: str  # from the log, so never to be installed
    is_package: bool  # and not a loose file


@dataclass(frozen=True)
class Move:
    module: str
    release: str


@dataclass(frozen=True)
class _Fact:
    package: str
    present: tuple[Span, ...]
    version: str  # the user's; empty if the logs do not tell
    has_parallel_series: bool
    lines_read: int = field(compare=False)  # above the error, up to the last frame that counted


@dataclass(frozen=True)
class NameFact(_Fact):
    kind: NameKind
    name: str
    owner: str  # the module, class or function that was asked for it
    wanted: tuple[Span, ...]  # the releases to go back or on to
    is_too_old: bool | None  # None where the error could come from either side
    moved: Move | None
    caller: Caller | None
    is_own_import: bool  # the package asks itself, so its files are of several releases


@dataclass(frozen=True)
class MessageFact(_Fact):
    path: str  # empty, like the next two, where several places raise it
    function: str
    url: str
    release: str  # the one that the place is of


Fact = NameFact | MessageFact
