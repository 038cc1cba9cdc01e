"""General cases, and the names that a case takes from a log."""

from typing import Any

from django.db import migrations, models


def complete_pack_records(apps: Any, _editor: Any) -> None:
    """A case is compared with these field by field, so an edit of the new ones must show."""
    entries = apps.get_model("kb", "PackCase").objects
    changed = list(entries.all())
    for entry in changed:
        for record in filter(None, (entry.record, entry.base)):
            record.update(general=False, captures=[])
    entries.bulk_update(changed, ["record", "base"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [
        ("kb", "0008_phrasings_and_questions"),
    ]

    operations = [
        migrations.AddField(
            model_name="case",
            name="general",
            field=models.BooleanField(default=False, verbose_name="general case"),
        ),
        migrations.AddField(
            model_name="historicalcase",
            name="general",
            field=models.BooleanField(default=False, verbose_name="general case"),
        ),
        migrations.AddField(
            model_name="case",
            name="captures",
            field=models.JSONField(blank=True, default=list, verbose_name="captures"),
        ),
        migrations.AddField(
            model_name="historicalcase",
            name="captures",
            field=models.JSONField(blank=True, default=list, verbose_name="captures"),
        ),
        migrations.RunPython(complete_pack_records),
    ]
