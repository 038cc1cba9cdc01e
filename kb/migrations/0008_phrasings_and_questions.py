"""Other ways to say a case, and questions in the inbox."""

from typing import Any

from django.db import migrations, models


def complete_pack_records(apps: Any, _editor: Any) -> None:
    """A case is compared with these field by field, so an edit of the new one must show."""
    entries = apps.get_model("kb", "PackCase").objects
    changed = list(entries.all())
    for entry in changed:
        for record in filter(None, (entry.record, entry.base)):
            record["phrasings"] = []
    entries.bulk_update(changed, ["record", "base"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [
        ("kb", "0007_slash_conversations"),
    ]

    operations = [
        migrations.AddField(
            model_name="case",
            name="phrasings",
            field=models.JSONField(blank=True, default=list, verbose_name="phrasings"),
        ),
        migrations.AddField(
            model_name="historicalcase",
            name="phrasings",
            field=models.JSONField(blank=True, default=list, verbose_name="phrasings"),
        ),
        migrations.AddField(
            model_name="inboxentry",
            name="kind",
            field=models.CharField(
                choices=[("log", "Log"), ("question", "Question")],
                default="log",
                max_length=20,
                verbose_name="kind",
            ),
        ),
        migrations.RunPython(complete_pack_records),
    ]
