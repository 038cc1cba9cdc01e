"""The author's name in each entry of a history, where it outlives their account."""

from typing import Any

from django.db import models


class _AuthorName(models.CharField):
    """Filled in by the field itself, since entries that are made in bulk send no signal."""

    def pre_save(self, model_instance: Any, add: bool) -> Any:
        if add and model_instance.history_user:
            setattr(model_instance, self.attname, model_instance.history_user.get_username())
        return super().pre_save(model_instance, add)

    def deconstruct(self) -> Any:
        name, _path, args, options = super().deconstruct()
        return name, "django.db.models.CharField", args, options


class Authored(models.Model):
    author_name = _AuthorName(max_length=150, blank=True, default="")

    class Meta:
        abstract = True
