"""Making and revoking API keys."""

import base64
from datetime import timedelta
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from kb.admin.once import form_digest
from kb.admin.pages import author, whole_number
from kb.models import ApiKey

# After a double click the browser shows only the second answer, which must have the key too.
_SHOWN_FOR = timedelta(seconds=30)


@admin.register(ApiKey)
class ApiKeyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["name", "prefix", "scope", "owner", "created_at", "condition"]
    list_filter = ["scope"]
    search_fields = ["name", "prefix"]
    actions = ["revoke"]

    def get_readonly_fields(self, request: HttpRequest, obj: ApiKey | None = None) -> list[str]:
        # Whoever holds a key must not gain rights that they were never handed.
        return ["scope", "owner", "prefix", "condition", "created_at", "revoked_at"] if obj else []

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        _require_manager(request)
        return super().changelist_view(request, {"title": _("API keys")})

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        _require_manager(request)
        if "_revoke" in request.POST and self.has_change_permission(request):
            self.revoke(request, ApiKey.objects.filter(pk=whole_number(object_id)))
            return redirect("admin:kb_apikey_changelist")
        if request.method == "POST" and object_id is None:
            prefix = _text_for(request).partition(".")[0]
            if key := ApiKey.objects.filter(prefix=prefix).first():
                return self.response_add(request, key)
        return super().changeform_view(request, object_id, *args, **kwargs)

    @admin.display(description=_("state"))
    def condition(self, key: ApiKey) -> str:
        return str(key.condition.label)

    @admin.action(description=_("Revoke the selected keys"), permissions=["change"])
    def revoke(self, request: HttpRequest, keys: QuerySet[ApiKey]) -> None:
        for key in keys:
            if not key.revoked_at:
                key.revoked_at = timezone.now()
                key.save(update_fields=["revoked_at"])
                self.log_change(request, key, "Revoked.")
            messages.success(request, gettext("The key %s no longer works.") % key)

    def save_model(self, request: HttpRequest, obj: ApiKey, form: Any, change: bool) -> None:
        if change:
            obj.save(update_fields=["name"])
        else:
            obj.issue(_text_for(request))

    def response_add(
        self, request: HttpRequest, obj: ApiKey, post_url_continue: str | None = None
    ) -> HttpResponse:
        """A page of its own, since an admin message would put the key in a cookie."""
        if obj.revoked_at or timezone.now() - obj.created_at > _SHOWN_FOR:
            message = gettext(
                "This form has already made a key, which cannot be shown again. "
                "If you do not have it, revoke it and make another."
            )
            messages.warning(request, message)
            return redirect("admin:kb_apikey_change", obj.pk)
        context = self.admin_site.each_context(request) | {
            "title": _("Your new API key"),
            "key": obj,
            "text": _text_for(request),
        }
        return TemplateResponse(request, "api/new_key.html", context)


def _text_for(request: HttpRequest) -> str:
    """One form gives one key however often it is sent, with no secret stored to remember it by."""
    letters = base64.b32encode(form_digest(request, "key")).decode().lower()
    return f"{letters[:8]}.{letters[8:48]}"


def _require_manager(request: HttpRequest) -> None:
    user = author(request)
    if not any(user.has_perm(f"kb.{verb}_apikey") for verb in ("view", "add", "change")):
        message = gettext(
            "Only an administrator makes and revokes API keys, since a key can carry anyone's "
            "rights. Ask one for a key with %s as its owner: it can then do what you can."
        )
        raise PermissionDenied(message % user.get_username())
