"""The page that hands back a form which could not be taken, ready to be sent again."""

from dataclasses import dataclass

from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from kb.admin.boxes import text_boxes
from kb.admin.pages import page

_CARRIED = "kept"  # through the login: this field has the address, and `kept:NAME` each field
_SALT = "kb.admin.kept_form"


@dataclass(frozen=True)
class KeptForm:
    action: str
    fields: list[tuple[str, str]]
    files: list[str]  # their names; a page cannot hand a file back

    @classmethod
    def sent_with(cls, request: HttpRequest) -> "KeptForm":
        fields = [
            (name, value)
            for name, values in request.POST.lists()
            for value in values
            if name != "csrfmiddlewaretoken" and "password" not in name
        ]
        files = [each.name or "" for _name, uploads in request.FILES.lists() for each in uploads]
        return cls(request.get_full_path(), fields, files)

    @classmethod
    def carried_by(cls, request: HttpRequest) -> "KeptForm | None":
        try:
            action, files = signing.loads(request.POST.get(_CARRIED, ""), salt=_SALT)
        except signing.BadSignature:
            return None
        fields = [
            (name.partition(":")[2], value)
            for name, values in request.POST.lists()
            for value in values
            if name.startswith(f"{_CARRIED}:")
        ]
        return cls(action, fields, files)

    def page(self, request: HttpRequest, sentence: str, status: int) -> HttpResponse:
        must_log_in = not request.user.is_staff
        carried = [(_CARRIED, signing.dumps([self.action, self.files], salt=_SALT))]
        carried += [(f"{_CARRIED}:{name}", value) for name, value in self.fields]
        typed = dict(self.fields)
        response = page(
            request,
            "kept_form",
            _("Not saved yet"),
            form=self,
            sentence=sentence,
            must_log_in=must_log_in,
            hidden=carried if must_log_in else self.fields,
            typed=[*text_boxes(typed), *([(_("log"), typed["log"])] if typed.get("log") else [])],
        )
        response.status_code = status
        response["Cache-Control"] = "no-store"
        response["X-Frame-Options"] = "DENY"
        return response.render()
