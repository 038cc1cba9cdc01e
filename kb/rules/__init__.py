"""Checks a pack's rules. It stands above the readers, since it runs the samples through them."""

from kb.rules.checking import check_rules

__all__ = ["check_rules"]
