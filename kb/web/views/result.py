"""What a reader does with a result. Each form brings the excerpt, since no paste is stored."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from kb.addresses import absolute_url
from kb.curation import record_feedback, send_to_curators
from kb.curation.inbox import MAX_NOTE
from kb.intake import LogFile, LogRefusedError, read_paste
from kb.logs.redaction import redact
from kb.matching import match_log
from kb.matching.excerpt import MAX_EXCERPT
from kb.models import Case, Feedback, SharedResult
from kb.versions import read_environment
from kb.web.result_page import render_result
from kb.web.sharing import delete_expired, is_stored, share_result, withdraw_result
from kb.web.version_form import corrections, typed_versions
from kb.web.views.box import render_box
from kb.web.views.errors import refusal


@dataclass(frozen=True)
class FollowUp:
    """A posted form of the result page."""

    request: HttpRequest
    excerpt: str
    stated: dict[str, str]
    version_errors: dict[str, str]

    @property
    def versions(self) -> dict[str, str]:
        return read_environment(self.excerpt).overridden(self.stated).versions

    def page(self, status: int = 200, **extra: Any) -> HttpResponse:
        logs = [LogFile(self.excerpt)]
        answer = match_log(logs, environment=self.stated)
        return render_result(
            self.request, logs, answer, origin="excerpt", stated=self.stated, status=status, **extra
        )

    def reply(self, message: str, status: int = 200) -> HttpResponse:
        """A script gets the sentence alone, and so leaves the whole log on the page."""
        if not self.request.accepts("text/html"):
            return JsonResponse({"message": message}, status=status)
        note = self.request.POST.get("note", "") if status != 200 else ""
        return self.page(status, message=message, failed=status != 200, note=note)


def follow_up(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def checked(request: HttpRequest, **arguments: str) -> HttpResponse:
        if request.method != "POST":
            return redirect("web:home")  # a result has no address to come back to
        text = request.POST.get("excerpt", "").replace("\r\n", "\n").replace("\0", "")
        if len(text) > MAX_EXCERPT:
            error = _("An excerpt may have up to %s characters.") % MAX_EXCERPT
            return render_box(request, text, error, 413)
        try:
            # The reader may have edited it since it was redacted.
            excerpt = redact(read_paste(text).text)[:MAX_EXCERPT]
        except LogRefusedError as refused:
            return render_box(request, text, str(refused), 400)
        form = FollowUp(request, excerpt, *corrections(typed_versions(request.POST), excerpt))
        return view(form, **arguments)

    return checked


@csrf_exempt
@follow_up
def match_again(form: FollowUp) -> HttpResponse:
    if form.version_errors:
        typed = typed_versions(form.request.POST)
        refused = {name: typed[name] for name in form.version_errors}
        return form.page(400, version_errors=form.version_errors, refused_versions=refused)
    return form.page()


@follow_up
def feedback(form: FollowUp, slug: str) -> HttpResponse:
    case = Case.objects.published().named(slug)
    outcome = form.request.POST.get("outcome", "")
    if case is None:
        return form.reply(_("This case is no longer published."), 404)
    if outcome not in Feedback.Outcome.values:
        return form.reply(_("Choose one of the three answers."), 400)
    record_feedback(case, outcome, form.versions, _visitor(form.request))
    if outcome == Feedback.Outcome.FIXED:
        return form.reply(_("Thank you. The case now lists your versions as confirmed."))
    return form.reply(_("Thank you. “Send to curators” lets them see your log as well."))


@follow_up
def send(form: FollowUp) -> HttpResponse:
    note = form.request.POST.get("note", "").replace("\r\n", "\n").replace("\0", "").strip()
    if len(note) > MAX_NOTE:
        return form.reply(_("A note may have up to %s characters.") % MAX_NOTE, 400)
    send_to_curators(form.excerpt, form.versions, note)
    return form.reply(_("Sent. The curators have the excerpt and your versions."))


@follow_up
def share(form: FollowUp) -> HttpResponse:
    result = share_result(form.excerpt, form.stated, _owner(form.request))
    if result is None:
        return form.reply(_("The portal holds as many shared results as it may."), 503)
    path = reverse("web:shared", args=[result.token])
    if is_stored(result.token):
        return redirect(path)
    message = _("The portal is busy. The link will start to work as soon as it is free.")
    shared_url = absolute_url(path, form.request)
    return form.page(202, message=message, shared=result, shared_url=shared_url)


@require_safe
def shared(request: HttpRequest, token: str) -> HttpResponse:
    delete_expired()
    result = SharedResult.objects.current().filter(token=token).first()
    if result is None:
        sentence = _("This shared result has expired or was withdrawn, or its link is incomplete.")
        return render(request, "404.html", {"sentence": sentence}, status=404)
    logs = [LogFile(result.excerpt)]
    return render_result(
        request,
        logs,
        match_log(logs, environment=result.versions),
        origin="shared",
        stated=result.versions,
        shared=result,
        shared_url=absolute_url(request.path, request),
        is_owner=result.owner == _owner(request),
    )


@require_POST
def withdraw(request: HttpRequest, token: str) -> HttpResponse:
    result = SharedResult.objects.filter(token=token).first()
    if result and result.owner != _owner(request):
        return refusal(request, _("Only the browser that shared a result can withdraw it."), 403)
    if result:
        withdraw_result(token)
    sentence = _("The portal is busy. The excerpt will be deleted as soon as it is free.")
    return render(request, "web/withdrawn.html", {"sentence": is_stored(token) and sentence})


def _visitor(request: HttpRequest) -> str:
    """Stable for one reader. An address would make one voter of a whole office."""
    if request.user.is_authenticated:
        return f"user:{request.user.pk}"
    get_token(request)
    return f"browser:{request.META['CSRF_COOKIE']}"


def _owner(request: HttpRequest) -> str:
    return salted_hmac("kb.web.share", _visitor(request), algorithm="sha256").hexdigest()
