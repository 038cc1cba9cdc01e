"""The page that compares two sets of versions."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from kb.diagnosis.upgrade import UpgradeError, plan_upgrade, versions_in
from kb.presentation.upgrade import changes_of, sections_of, upgrade_data
from kb.versions import Environment

MAX_CHARS = 200_000
_SIDES = ("from", "to")


# It changes nothing. The form is posted only to keep a paste out of the page's address.
@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def upgrade_page(request: HttpRequest) -> HttpResponse:
    form = request.POST if request.method == "POST" else request.GET
    typed = {side: form.get(side, "").replace("\0", "") for side in _SIDES}
    context: dict[str, Any] = {"typed": typed}
    if request.method == "POST" or any(typed.values()):
        try:
            if sum(map(len, typed.values())) > MAX_CHARS:
                raise UpgradeError(_("Paste up to %s characters.") % MAX_CHARS)
            versions = {side: versions_in(text) for side, text in typed.items()}
            upgrade = plan_upgrade(Environment().overridden(versions["from"]), versions["to"])
        except UpgradeError as error:
            return render(request, "web/upgrade.html", context | {"error": error}, status=400)
        if request.method == "POST":
            query = {side: _as_pairs(each) for side, each in versions.items()}
            return redirect(reverse("web:upgrade", query=query, fragment="answer"))
        data = upgrade_data(upgrade, request)
        context |= {
            "changes": changes_of(data),
            "sections": sections_of(data),
            "hints": data["hints"],
        }
    return render(request, "web/upgrade.html", context)


def _as_pairs(versions: Mapping[str, str]) -> str:
    return "\n".join(f"{name}={version.replace(' ', '')}" for name, version in versions.items())
