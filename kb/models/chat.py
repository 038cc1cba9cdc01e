"""What the slash commands remember, which any worker of any node may be asked to go on from."""

from django.db import models


class SlashConversation(models.Model):
    """The cases and versions of a person's last answer in a channel. It holds no typed text."""

    in_backup = False

    asker = models.CharField(max_length=64, primary_key=True)  # a keyed hash
    state = models.JSONField()
    answered_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"conversation of {self.answered_at}"
