"""Takes each form once, however often a double click or a reload sends it.

Django masks the CSRF token anew for each page, so two posts that are the same in every field came
from one form. The later one waits for the earlier, on any worker, and gets its answer.
"""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.contrib.messages.storage.cookie import MessageDecoder, MessageEncoder
from django.db import DatabaseError, transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from kb.admin.pages import author
from kb.curation.prompt_writes import prompt_write
from kb.models import FormReceipt

# A form that adds something is known for long. Any other may rightly be sent again.
_ADDING_KNOWN = timedelta(days=7)
_OTHERS_KNOWN = timedelta(minutes=1)
_WORK_SECONDS = 60  # beyond the wait for the lock; then the first request's worker has died
_POLL_SECONDS = 0.1


def once(
    request: HttpRequest, respond: Callable[[], HttpResponseBase], *, adds: bool
) -> HttpResponseBase:
    """Only a redirect counts as done: a page in reply is a refusal or a further question."""
    digest, sender = form_digest(request, "receipt").hex(), author(request).pk
    receipt = FormReceipt.objects.filter(pk=digest)
    while not _claim(digest, sender, adds):
        if earlier := receipt.exclude(location="").first():
            return _repeat(request, earlier)
        time.sleep(_POLL_SECONDS)
    response = None
    try:
        response = respond()
    finally:
        # The reply must tell what became of the form, not of its receipt.
        with suppress(DatabaseError), prompt_write():
            if isinstance(response, HttpResponseRedirect):
                said = json.dumps(_unread_messages(request), cls=MessageEncoder)
                receipt.update(location=response.url, messages=said)
                earlier_ones = FormReceipt.objects.filter(sender=sender, adds=False)
                earlier_ones.exclude(pk=digest).exclude(location="").delete()
            else:
                receipt.delete()
    return response


def form_digest(request: HttpRequest, purpose: str) -> bytes:
    """The same for each sending of one form. Nothing that the server stores can give it."""
    files = [(each.name, each.size) for _name, sent in request.FILES.lists() for each in sent]
    sender = author(request).pk, request.COOKIES.get(settings.CSRF_COOKIE_NAME)
    form = json.dumps([sender, request.get_full_path(), sorted(request.POST.lists()), files])
    return salted_hmac(f"kb.admin.once.{purpose}", form, algorithm="sha256").digest()


def _claim(digest: str, sender: int, adds: bool) -> bool:
    now = timezone.now()
    abandoned = timedelta(seconds=settings.FAULTBOOK_LOCK_SECONDS + _WORK_SECONDS)
    expired = (
        Q(received_at__lt=now - _ADDING_KNOWN)
        | Q(received_at__lt=now - abandoned, location="")
        | Q(received_at__lt=now - _OTHERS_KNOWN, adds=False) & ~Q(location="")
    )
    if FormReceipt.objects.filter(pk=digest).exclude(expired).exists():
        return False
    with transaction.atomic():
        FormReceipt.objects.filter(expired).delete()
        return FormReceipt.objects.get_or_create({"sender": sender, "adds": adds}, pk=digest)[1]


def _repeat(request: HttpRequest, receipt: FormReceipt) -> HttpResponseRedirect:
    """After a double click the browser has thrown the first answer away, messages and all."""
    unread = _unread_messages(request)
    for each in json.loads(receipt.messages, cls=MessageDecoder):
        if each not in unread:
            messages.add_message(request, each.level, each.message)
    messages.info(request, _("The form arrived again, and was taken only the first time."))
    return HttpResponseRedirect(receipt.location)


def _unread_messages(request: HttpRequest) -> list[object]:
    storage = messages.get_messages(request)
    unread: list[object] = list(storage)
    storage.used = False  # type: ignore[union-attr]
    return unread
