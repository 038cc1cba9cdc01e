"""Packs: what is known of products, as data. This package reads them and says which are in use."""

from kb.packs.active import activate, active_packs, per_packs, rules_digest, rules_of, shipped_packs
from kb.packs.pack import Pack, PackError

__all__ = [
    "Pack",
    "PackError",
    "activate",
    "active_packs",
    "per_packs",
    "rules_digest",
    "rules_of",
    "shipped_packs",
]
