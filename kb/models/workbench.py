"""What lets the workbench undo a deletion or a merge, and take a form only once."""

from django.db import models
from django.utils import timezone


class CaseRemains(models.Model):
    """What belonged to a case when it was deleted or merged. Its content is in its history."""

    case_id = models.BigIntegerField(primary_key=True)
    belongings = models.JSONField()  # kb.curation.remains defines the shape
    # After a merge: the case that was kept, and the revision of it that the merge made.
    merged_into = models.BigIntegerField(null=True, db_index=True)
    merge_revision = models.PositiveIntegerField(null=True)

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"remains of case {self.pk}"


class FormReceipt(models.Model):
    """A form that is being handled, or has been. Sent again, it gets the same answer."""

    in_backup = False

    digest = models.CharField(max_length=64, primary_key=True)
    sender = models.BigIntegerField()  # a user's id
    adds = models.BooleanField()
    location = models.TextField(blank=True)  # where it led; empty while it is being handled
    messages = models.TextField(blank=True)
    received_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return self.digest
