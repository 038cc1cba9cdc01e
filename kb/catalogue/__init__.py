"""The packs in this portal: adding, updating and removing them, and merging their cases."""

from kb.catalogue.shipped import load_catalogue

__all__ = ["load_catalogue"]
