"""The packs that this process works by: the shipped ones, until the database names others."""

import hashlib
from collections.abc import Callable, Iterable
from functools import cache, wraps
from typing import Any, TypeVar

from kb.assets import asset_folder
from kb.packs.pack import MANIFEST, FolderFiles, Pack

Built = TypeVar("Built")

# Nothing in the database rests on these. The search index keeps its own digest of the slang.
_NEVER_STORED = frozenset(
    f"rules/{kind}.yaml"
    for kind in (
        *("compatibility", "next_steps", "remarks", "worker_labels", "worker_paths"),
        *("slang", "filler", "clarifications", "architectures"),
    )
)

_active: tuple[Pack, ...] | None = None


@cache
def shipped_packs() -> tuple[Pack, ...]:
    manifests = sorted((asset_folder("fixtures") / "packs").glob(f"*/{MANIFEST}"))
    return tuple(Pack(each.parent.name, FolderFiles(each.parent)) for each in manifests)


def active_packs() -> tuple[Pack, ...]:
    return shipped_packs() if _active is None else _active


def activate(packs: Iterable[Pack]) -> None:
    global _active
    _active = tuple(packs)


def per_packs(build: Callable[[], Built]) -> Callable[[], Built]:
    """Like `functools.cache`, but it builds anew once other packs are active."""
    built: tuple[tuple[Pack, ...], Built] | None = None

    @wraps(build)
    def current() -> Built:
        nonlocal built
        packs, known = _active or active_packs(), built  # this runs for each message of a log
        if known is None or known[0] is not packs:
            known = built = packs, build()
        return known[1]

    return current


def rules_of(kind: str) -> list[dict[str, Any]]:
    """The entries of `rules/KIND.yaml` in every active pack, each with its `pack`."""
    return [
        rule | {"pack": pack.name}
        for pack in active_packs()
        for rule in pack.read(f"rules/{kind}.yaml") or ()
    ]


@per_packs
def rules_digest() -> str:
    """Changes with the active rules on which data derived from cases may rest."""
    digest = hashlib.sha256()
    shipped = {pack.name for pack in shipped_packs()}
    for pack in sorted(active_packs(), key=lambda pack: pack.name):
        # A code that an added pack lists is found in logs for that alone.
        listed = [] if pack.name in shipped else pack.paths("codes")
        for path in pack.paths("rules") + listed:
            if path not in _NEVER_STORED:
                digest.update(f"{pack.name}/{path}".encode())
                digest.update(hashlib.sha256(pack.files[path]).digest())
    return digest.hexdigest()[:16]
