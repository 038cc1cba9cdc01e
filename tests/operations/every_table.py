"""Run inside a portal's process: puts a row into every table, and prints what they all hold."""

import json
from datetime import UTC, datetime

from django.apps import apps
from django.contrib.auth.models import Group, User
from django.db import models

from kb.models import Case

MOMENT = datetime(2031, 2, 3, 4, 5, 6, 123456, UTC)
SAMPLES = {
    models.BinaryField: bytes(range(256)),
    models.BooleanField: True,
    models.DateTimeField: MOMENT,
    models.DateField: MOMENT.date(),
    models.JSONField: {"版本": ["3.10", None]},
    models.IntegerField: 7,
    models.FloatField: 0.1,
    models.GenericIPAddressField: "192.0.2.7",
    models.TextField: '昇腾 "quoted"\\\n\u2028😀',
    models.CharField: "x",
}
NOT_KEPT = {
    "casechange",
    "casedigest",
    "casefacet",
    "changecounter",
    "matchkey",
    "reportdigest",
    "session",
}


def kept_models():
    return [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.model_name not in NOT_KEPT and getattr(model, "in_backup", True)
    ]


def fill():
    User.objects.get().groups.add(Group.objects.first())
    renamed = Case.objects.first()
    renamed.slug = "renamed"
    renamed.save()
    Case.objects.latest("pk").delete()
    for model in kept_models():
        _some_row(model)


def _some_row(model):
    if row := model._base_manager.first():
        return row
    fields = [field for field in model._meta.concrete_fields if not field.db_returning]
    return model._base_manager.bulk_create([model(**{f.name: _sample(f) for f in fields})])[0]


def _sample(field):
    if field.is_relation:
        return _some_row(field.related_model)
    return next(value for kind, value in SAMPLES.items() if isinstance(field, kind))


def show():
    tables = {m._meta.label: list(m._base_manager.order_by("pk").values()) for m in kept_models()}
    print(json.dumps(tables, default=str, sort_keys=True))
