"""Threads of a tracker, which need no curator."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy


class TrackerReport(models.Model):
    """Every text in it is redacted and bounded."""

    class State(models.TextChoices):
        OPEN = "open", pgettext_lazy("a tracker's thread", "Open")
        CLOSED = "closed", pgettext_lazy("a tracker's thread", "Closed")
        UNKNOWN = "unknown", pgettext_lazy("a tracker's thread", "State unknown")

    tracker = models.CharField(_("tracker"), max_length=500)  # github.com/owner/repository
    number = models.CharField(max_length=20)  # Gitee's have letters
    url = models.CharField(max_length=600)
    title = models.CharField(_("title"), max_length=300)
    state = models.CharField(_("state"), max_length=20, choices=State)
    versions = models.JSONField(_("versions"), default=dict)
    updated_at = models.DateTimeField(null=True, blank=True)  # on the tracker
    body = models.TextField(blank=True)
    comments = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tracker", "number"], name="one_report_per_thread")
        ]
        default_permissions = []
        verbose_name = _("report")
        verbose_name_plural = _("reports")

    def __str__(self) -> str:
        return f"{self.tracker}#{self.number}"

    @property
    def posts(self) -> list[str]:
        return [self.body, *self.comments]
