import django.utils.timezone
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def correct_stored_data(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    users = apps.get_model("auth", "User").objects.filter(pk=models.OuterRef("history_user"))
    authored = apps.get_model("kb", "HistoricalCase").objects.exclude(history_user=None)
    authored.update(author_name=models.Subquery(users.values("username")))

    # Readers were shown a fix status over no fix. With no digest, a case is indexed anew.
    cases = apps.get_model("kb", "Case").objects
    shown = (
        cases.filter(resolution="").exclude(state="draft").exclude(resolution_status="unresolved")
    )
    for case_id, translations in list(shown.values_list("pk", "translations")):
        if not any(fields.get("resolution") for fields in translations.values()):
            cases.filter(pk=case_id).update(resolution_status="unresolved")
            apps.get_model("kb", "CaseDigest").objects.filter(case_id=case_id).delete()

    # These were closed on a curator's word alone, so each is to be tried again.
    apps.get_model("kb", "InboxEntry").objects.filter(status="answered").update(checked_change=0)

    # A restore runs all migrations in one transaction, where PostgreSQL would refuse to alter a
    # table that has checks pending.
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("kb", "0003_packs"),
    ]

    operations = [
        migrations.CreateModel(
            name="CaseRemains",
            fields=[
                ("case_id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("belongings", models.JSONField()),
                ("merged_into", models.BigIntegerField(db_index=True, null=True)),
                ("merge_revision", models.PositiveIntegerField(null=True)),
            ],
            options={
                "default_permissions": [],
            },
        ),
        migrations.CreateModel(
            name="FormReceipt",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("sender", models.BigIntegerField()),
                ("adds", models.BooleanField()),
                ("location", models.TextField(blank=True)),
                ("messages", models.TextField(blank=True)),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "default_permissions": [],
            },
        ),
        migrations.AddField(
            model_name="historicalcase",
            name="author_name",
            field=models.CharField(blank=True, default="", max_length=150),
        ),
        migrations.RunPython(correct_stored_data, migrations.RunPython.noop),
    ]
