"""The trackers' reports, and the step from one to a draft."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from kb.admin.from_log import save_draft
from kb.admin.pages import author, require
from kb.admin.template_tags import badge, versions
from kb.exchange.reports import report_as_draft
from kb.models import Case, TrackerReport


@admin.register(TrackerReport)
class ReportAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["thread", "state_badge", "buttons"]
    list_display_links = None
    list_filter = ["state", "tracker"]
    search_fields = ["title", "url"]
    list_per_page = 50
    ordering = ["-pk"]
    actions = None
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("", view(self.changelist_view), name="kb_trackerreport_changelist"),
            path("<int:pk>/draft/", view(require_POST(_draft)), name="kb_trackerreport_draft"),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[TrackerReport]:
        return TrackerReport.objects.defer("body", "comments")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": _("Reports")})

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return author(request).has_perm("kb.add_case")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(description=_("title"), ordering="title")
    def thread(self, report: TrackerReport) -> str:
        return format_html(
            '<a href="{}" rel="noopener noreferrer">{}</a><br><span class="quiet">{}</span> {}',
            *(report.url, report.title, report, versions(report.versions)),
        )

    @admin.display(description=_("state"), ordering="state")
    def state_badge(self, report: TrackerReport) -> str:
        return badge(report.state, report.get_state_display())

    @admin.display(description=_("Actions"))
    def buttons(self, report: TrackerReport) -> str:
        return format_html(
            '<span class="buttons"><button class="control" formaction="{}">{}</button></span>',
            reverse("admin:kb_trackerreport_draft", args=[report.pk]),
            gettext("Draft a case"),
        )


def _draft(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, "kb.add_case")
    report = get_object_or_404(TrackerReport, pk=pk)
    record = report_as_draft(report)
    if earlier := Case.objects.named(record["slug"]):
        if any(each.get("url") == report.url for each in earlier.sources):
            messages.info(request, gettext("This case was already made from that report."))
            return redirect("admin:kb_case_change", earlier.pk)
        del record["slug"]  # another host has a project of this name
    return save_draft(request, record)
