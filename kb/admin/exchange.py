"""The routes and the action that bring cases in and out, and the export itself."""

import tempfile

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, QueryDict
from django.http.response import HttpResponseBase
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from kb.admin.importing import import_page
from kb.admin.pages import page
from kb.models import Case

_FORMATS = {
    "xlsx": (_("Excel workbook"), _("To edit in Excel, WPS or LibreOffice. Every cell is text.")),
    "csv": ("CSV", _("The same table, for other programs.")),
    "yaml": ("YAML", _("To read, edit and keep under version control.")),
    "markdown": ("Markdown", _("A folder with one file for each case, for a wiki or a pack.")),
    "json": ("JSON", _("One list of cases.")),
    "jsonl": ("JSON Lines", _("One case on each line, for scripts.")),
}
_CONTENT_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
    "yaml": "application/yaml",
    "markdown": "application/zip",
    "json": "application/json",
    "jsonl": "application/jsonl",
}
_SUFFIXES = {name: name for name in _FORMATS} | {"markdown": "zip"}


class ExchangeAdminMixin(admin.ModelAdmin):  # type: ignore[type-arg]
    def get_urls(self) -> list[URLPattern]:
        staff_only = self.admin_site.admin_view
        return [
            path("import/", staff_only(import_page), name="kb_case_import"),
            path("export/", staff_only(self.export_all), name="kb_case_export"),
            *super().get_urls(),
        ]

    def export_all(self, request: HttpRequest) -> HttpResponseBase:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return _export(request, Case.objects.all(), request.GET)

    @admin.action(description=_("Export"), permissions=["view"])
    def export_selected(self, request: HttpRequest, cases: QuerySet[Case]) -> HttpResponseBase:
        return _export(request, cases, request.POST)


def _export(request: HttpRequest, cases: QuerySet[Case], form: QueryDict) -> HttpResponseBase:
    own = Case.objects.own().filter(pk__in=cases.values("pk"))
    if (chosen := form.get("format", "")) not in _FORMATS:
        # The action is posted again with the format, so the list's selection and filters hold.
        selection = [
            (name, value)
            for name in ("action", "select_across", "_selected_action")
            for value in request.POST.getlist(name)
            if name != "action" or value == "export_selected"
        ]
        formats = [(name, (*words, _SUFFIXES[name])) for name, words in _FORMATS.items()]
        context = {
            "count": cases.count(),
            "own_count": own.count(),
            "formats": formats,
            "selection": selection,
        }
        return page(request, "exchange/export", gettext("Export cases"), **context)
    # Imported late: every command loads the admin, and openpyxl is slow to load.
    from kb.exchange.writing import write_cases

    stream = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    write_cases(own if form.get("own") else cases, stream, chosen)
    stream.seek(0)
    name = f"faultbook-cases-{timezone.localdate()}.{_SUFFIXES[chosen]}"
    return FileResponse(
        stream, as_attachment=True, filename=name, content_type=_CONTENT_TYPES[chosen]
    )
