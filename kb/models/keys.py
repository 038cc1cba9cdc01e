"""Keys with which programs use the API."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import connection, models
from django.utils.translation import gettext_lazy as _
from rest_framework_api_key.crypto import KeyGenerator

_GENERATOR = KeyGenerator()
# Every request with a key runs this, and the ORM would take longer to build it than it runs.
_COLUMNS = ("id", "name", "scope", "owner_id", "prefix", "hashed_key")  # in the model's order
_USABLE = f"""
    SELECT k.{", k.".join(_COLUMNS)} FROM kb_apikey k LEFT JOIN auth_user u ON u.id = k.owner_id
    WHERE k.prefix = %s AND k.revoked_at IS NULL AND (u.id IS NULL OR u.is_active)
"""


class ApiKey(models.Model):
    """The key itself is `prefix.secret`, of which only the prefix and a hash are kept."""

    class Scope(models.TextChoices):
        READ = "read", _("Read: match, search and give feedback")
        WRITE = "write", _("Write: also add, change and delete cases")

    class Condition(models.TextChoices):
        ACTIVE = "active", _("Works")
        READ_ONLY = "read-only", _("Only reads: its owner is not staff")
        SUSPENDED = "suspended", _("Stopped: its owner is inactive")
        REVOKED = "revoked", _("Revoked")

    name = models.CharField(
        _("name"), max_length=100, help_text=_("What uses the key. A case's history shows it.")
    )
    scope = models.CharField(_("scope"), max_length=20, choices=Scope, default=Scope.READ)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="api_keys",
        verbose_name=_("owner"),
        help_text=_(
            "The key can do no more than this user can, and ends with their account. "
            "Without an owner, a write key has a curator's rights over cases."
        ),
    )
    prefix = models.CharField(_("prefix"), max_length=8, unique=True, editable=False)
    hashed_key = models.CharField(max_length=150, editable=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    revoked_at = models.DateTimeField(_("revoked"), null=True, editable=False)

    class Meta:
        ordering = ["-created_at"]
        verbose_name = _("API key")
        verbose_name_plural = _("API keys")

    def __str__(self) -> str:
        return f"{self.name} ({self.prefix})"

    def clean(self) -> None:
        is_new_writer = self._state.adding and self.scope == self.Scope.WRITE
        if is_new_writer and self.owner and not self.owner.is_staff:
            raise ValidationError({"owner": _("Only a member of staff can own a write key.")})

    @property
    def condition(self) -> Condition:
        if self.revoked_at:
            return self.Condition.REVOKED
        if self.owner and not self.owner.is_active:
            return self.Condition.SUSPENDED
        if self.owner and not self.owner.is_staff and self.scope == self.Scope.WRITE:
            return self.Condition.READ_ONLY
        return self.Condition.ACTIVE

    def issue(self, text: str = "") -> str:
        """Save this new key, and return its text for the only time."""
        text = text or _GENERATOR.generate()[0]
        self.prefix, self.hashed_key = text.partition(".")[0], _GENERATOR.hash(text)
        self.save()
        return text

    @classmethod
    def presented(cls, text: str) -> "ApiKey | None":
        """The key with this text, unless it is revoked or its owner is inactive."""
        prefix = text.partition(".")[0]
        if not (text.isascii() and prefix.isalnum()):
            return None
        with connection.cursor() as cursor:
            cursor.execute(_USABLE, [prefix])
            row = cursor.fetchone()
        key = cls.from_db(connection.alias, _COLUMNS, row) if row else None
        return key if key and _GENERATOR.verify(text, key.hashed_key) else None
