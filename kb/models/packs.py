"""The packs of this portal, and what each has put into it."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from django.db import models

from kb.models.case import Case

Record = dict[str, Any]  # a case's fields, in the form that `Case` stores


class InstalledPack(models.Model):
    """A removed pack keeps its row, so that a start does not bring a shipped one back."""

    name = models.CharField(max_length=60, primary_key=True)
    # A path or a git URL. Empty for the program's own copy, whose files are not stored here.
    source = models.TextField(blank=True)
    digest = models.CharField(max_length=64, blank=True)  # of the files last loaded
    # Of the program's own copy at the time when another took its place.
    replaced_digest = models.CharField(max_length=64, blank=True)
    is_removed = models.BooleanField(default=False)
    changed_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.name


class PackFile(models.Model):
    pack = models.ForeignKey(InstalledPack, models.CASCADE, related_name="files")
    path = models.CharField(max_length=300)
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pack", "path"], name="one_file_per_path")]

    def __str__(self) -> str:
        return self.path


class CatalogueOptOut(models.Model):
    """Its one row is there while the last `serve` had `--no-catalogue`."""

    def __str__(self) -> str:
        return "--no-catalogue"


class PackCase(models.Model):
    """A case as its pack has it. It outlives the case, so that a deleted one stays away."""

    slug = models.SlugField(max_length=120, primary_key=True)  # the pack's; a curator may rename
    pack = models.CharField(max_length=60, db_index=True)
    # No foreign key: a case that is restored has its old id again, and so its pack.
    case_id = models.BigIntegerField(unique=True)
    record = models.JSONField()
    # What local edits started from. Null unless part of `record` has yet to reach the case.
    base = models.JSONField(null=True)
    earlier_editions = models.JSONField(default=list)  # `edition_of` each former record
    is_withdrawn = models.BooleanField(default=False)  # `record` is then the last one, archived

    def __str__(self) -> str:
        return self.slug

    def differs_from(self, case: Case) -> bool:
        return any(getattr(case, name, value) != value for name, value in self.record.items())


def edition_of(record: Mapping[str, Any]) -> str:
    """Stands for the content. Empty fields are left out, so that a release can add fields."""
    content = {name: value for name, value in record.items() if value and name != "state"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]
