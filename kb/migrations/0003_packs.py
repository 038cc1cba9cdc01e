"""Shipped cases become the cases of packs.

Only a digest of each was kept; the text that it stands for is found in the case's history.
"""

import hashlib
import json
import re
from collections import defaultdict
from typing import Any

import django.db.models.deletion
from django.db import migrations, models

from kb.packs import shipped_packs

FIELDS = """slug title language kind state component symptom cause resolution resolution_status
    signature logs affects fixed_in seen_on tags related sources translations""".split()
REASON = "Shipped catalogue"


def _digest(record: dict[str, Any]) -> str:
    filled = {name: value for name, value in record.items() if value}
    return hashlib.sha256(json.dumps(filled, sort_keys=True).encode()).hexdigest()


def _shipped_digest(record: dict[str, Any]) -> str:
    logs = [each["text"] if len(each) == 1 else each for each in record["logs"]]
    sources = [each["url"] if len(each) == 1 else each for each in record["sources"]]
    return _digest(record | {"logs": logs, "sources": sources})


def _packs_by_slug() -> dict[str, str]:
    return {
        slug: pack.name
        for pack in shipped_packs()
        for path in pack.paths("cases")
        for slug in re.findall(r"slug: *([\w-]+)", pack.files[path].decode())
    }


def take_over_shipped_cases(apps: Any, _editor: Any) -> None:
    cases, history, entries, shipped = (
        apps.get_model("kb", name).objects
        for name in ("Case", "HistoricalCase", "PackCase", "ShippedCase")
    )
    if not shipped.exists():
        return
    packs, versions = _packs_by_slug(), defaultdict(list)
    ids = history.filter(slug__in=shipped.values("slug")).values("id")
    rows = history.filter(id__in=ids).order_by("history_id")
    for row in rows.values("id", "history_change_reason", *FIELDS):
        versions[row["slug"]].append((row.pop("id"), row.pop("history_change_reason"), row))
    for old in shipped.all():
        own = [each for each in versions[old.slug] if old.case_id in (None, each[0])]
        applied = [each for each in own if _shipped_digest(each[2]) == old.applied]
        if not applied:
            continue  # a case made here had the slug first
        case_id, _reason, record = applied[-1]
        earlier = [_digest(row | {"state": ""})[:16] for _id, why, row in own if why == REASON]
        pack = packs.get(old.slug, "ascend")
        entries.create(
            slug=old.slug,
            pack=pack,
            case_id=case_id,
            record=record,
            earlier_editions=earlier,
            is_withdrawn=not old.offered and record["state"] == "archived",
        )
        case = cases.filter(pk=case_id)
        case.update(pack=pack, is_edited=case.values(*FIELDS).first() != record)


class Migration(migrations.Migration):
    dependencies = [
        ("kb", "0002_loaded_catalogue"),
    ]

    operations = [
        migrations.CreateModel(
            name="CatalogueOptOut",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="InstalledPack",
            fields=[
                ("name", models.CharField(max_length=60, primary_key=True, serialize=False)),
                ("source", models.TextField(blank=True)),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("replaced_digest", models.CharField(blank=True, max_length=64)),
                ("is_removed", models.BooleanField(default=False)),
                ("changed_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="PackCase",
            fields=[
                ("slug", models.SlugField(max_length=120, primary_key=True, serialize=False)),
                ("pack", models.CharField(db_index=True, max_length=60)),
                ("case_id", models.BigIntegerField(unique=True)),
                ("record", models.JSONField()),
                ("base", models.JSONField(null=True)),
                ("earlier_editions", models.JSONField(default=list)),
                ("is_withdrawn", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="PackFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("path", models.CharField(max_length=300)),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.DeleteModel(
            name="LoadedCatalogue",
        ),
        migrations.AddField(
            model_name="case",
            name="is_edited",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="case",
            name="pack",
            field=models.CharField(editable=False, max_length=60, null=True, verbose_name="pack"),
        ),
        migrations.AddField(
            model_name="casedigest",
            name="rules",
            field=models.CharField(default="", max_length=64),
        ),
        migrations.AddIndex(
            model_name="casedigest",
            index=models.Index(fields=["version", "rules"], name="digests_by_origin"),
        ),
        migrations.AddField(
            model_name="packfile",
            name="pack",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="files",
                to="kb.installedpack",
            ),
        ),
        migrations.AddConstraint(
            model_name="packfile",
            constraint=models.UniqueConstraint(fields=("pack", "path"), name="one_file_per_path"),
        ),
        migrations.RunPython(take_over_shipped_cases),
        migrations.DeleteModel(
            name="ShippedCase",
        ),
    ]
