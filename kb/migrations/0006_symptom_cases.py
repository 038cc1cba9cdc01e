"""Cases that only describe a symptom."""

from typing import Any

from django.db import migrations, models


def complete_pack_records(apps: Any, _editor: Any) -> None:
    """A case is compared with these field by field, so an edit of the new one must show."""
    entries = apps.get_model("kb", "PackCase").objects
    changed = list(entries.all())
    for entry in changed:
        for record in filter(None, (entry.record, entry.base)):
            record["symptom_only"] = False
    entries.bulk_update(changed, ["record", "base"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [
        ("kb", "0005_shared_snapshots"),
    ]

    operations = [
        migrations.AddField(
            model_name="case",
            name="symptom_only",
            field=models.BooleanField(default=False, verbose_name="only a symptom"),
        ),
        migrations.AddField(
            model_name="historicalcase",
            name="symptom_only",
            field=models.BooleanField(default=False, verbose_name="only a symptom"),
        ),
        migrations.RunPython(complete_pack_records),
    ]
