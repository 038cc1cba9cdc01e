"""The page on which a case is written, tried and saved."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.contrib import messages
from django.contrib.admin.templatetags.admin_urls import add_preserved_filters
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from rest_framework.serializers import ValidationError

from kb.admin.boxes import Values, by_part, part_of, values_of
from kb.admin.case_form import CaseForm, posted_values
from kb.admin.differences import Difference, differences
from kb.admin.pages import author, page, report_answered, whole_number
from kb.admin.rebasing import rebased
from kb.curation.editing import (
    PUBLISH,
    change_case,
    has_provisional_slug,
    may_delete,
    may_edit,
    new_draft,
    with_fields,
)
from kb.curation.feedback import confirmed_versions, vote_counts
from kb.curation.picking import PARTS, pickable_lines, toggle_line
from kb.curation.preview import preview_case
from kb.logs.redaction import redact
from kb.models import Case, CaseFacet
from kb.records import EditConflictError
from kb.records.notation import LINES

TRIAL_BUTTONS = {"_try", "_line", "_redact"}
_MAX_REASON = 500


@dataclass
class Conflict:
    """What someone else saved while the page was open."""

    editor: str
    changes: list[Difference]
    overlaps: list[str]  # the labels of what both changed


@dataclass
class Editor:
    request: HttpRequest
    case: Case
    values: Values = field(default_factory=dict)
    revision: int = 0  # the one that the values started from
    reason: str = ""
    entry_id: int = 0  # the inbox entry that this edit is for
    conflict: Conflict | None = None
    notice: str = ""

    @classmethod
    def opened(cls, request: HttpRequest, case: Case) -> "Editor":
        return cls(request, case, _opening_values(case), case.revision)

    def respond(self) -> HttpResponse:
        if self.request.method != "POST":
            return self.show()
        posted = self.request.POST
        self.revision = whole_number(posted.get("revision"))
        typed = posted_values(posted)
        # A form with fewer rows than the case, as after a conflict, has dropped the others.
        sent_whole = {part_of(name) for name in typed if "-0-" in name}
        opening = _opening_values(self._starting_point())
        self.values = {name: opening[name] for name in opening if part_of(name) not in sent_whole}
        self.values |= typed
        self.reason = " ".join(posted.get("reason", "").replace("\0", "").split())[:_MAX_REASON]
        self.entry_id = whole_number(posted.get("entry"))
        if "_line" in posted:
            self._toggle(posted["_line"], posted.get("part", ""))
        if "_redact" in posted:
            examples = by_part(self.values)["logs"]
            self.values |= {name: redact(examples[name]) for name in examples if "text" in name}
        return self.show() if TRIAL_BUTTONS & posted.keys() or self.notice else self._save()

    def show(self, form: CaseForm | None = None, *, was_refused: bool = False) -> HttpResponse:
        form = form or CaseForm(self.case, self.values)
        user, is_new = author(self.request), self.case._state.adding
        if not was_refused and not self.values["title"]:
            form.errors.pop("title", None)  # too early to complain
        if not user.has_perm(PUBLISH):
            form.fields["state"].widget.attrs["disabled"] = True
        can_edit = may_edit(user, self.case)
        candidate = form.candidate
        components = CaseFacet.objects.filter(name=CaseFacet.Name.COMPONENT)
        return page(
            self.request,
            "case/editor",
            _("New case") if is_new else self.case.title,
            editor=self,
            case=None if is_new else self.case,
            form=form,
            action=self._with_filters(_editor_url(self.case)),
            can_edit=can_edit,
            can_delete=user.has_perm("kb.delete_case") and may_delete(user, self.case),
            # Text in a disabled box cannot be copied, and someone who typed it may want it.
            is_locked=not can_edit and self.request.method != "POST",
            was_refused=was_refused,
            part=self.request.POST.get("part") or _usual_part(candidate.signature),
            examples=[
                (row, pickable_lines(row.boxes["text"].value() or "", candidate.signature))
                for row in form.logs
                if row.is_kept
            ],
            preview=preview_case(candidate),
            votes={} if is_new else vote_counts(self.case),
            confirmed=[] if is_new else confirmed_versions(self.case)[:5],
            components=components.values_list("value", flat=True)
            .distinct()
            .order_by("value")[:300],
        )

    def show_proposal(self, record: Mapping[str, Any], notice: str) -> HttpResponse:
        """Opens with a change that could not be saved as it is, for the curator to mend."""
        self.values, self.notice = values_of(with_fields(self.case, record)), notice
        return self.show()

    def _save(self) -> HttpResponse:
        posted = self.request.POST
        publishing: Values = {"state": Case.State.PUBLISHED} if "_publish" in posted else {}
        form = CaseForm(self.case, self.values)
        try:
            if not self.case._state.adding and self.revision != self.case.revision:
                raise EditConflictError
            if form.is_valid():
                saved = change_case(
                    self.case,
                    form.record | publishing,
                    author=author(self.request),
                    reason=self.reason,
                )
                return self._after_saving(saved)
        except EditConflictError:
            self._rebase()
            return self.show()
        except PermissionDenied as refusal:
            form.add_error(None, str(refusal))
        except ValidationError as error:
            form.add_record_errors(error)
        return self.show(form, was_refused=True)

    def _after_saving(self, saved: Case) -> HttpResponse:
        if saved.state == Case.State.PUBLISHED and self.case.state != saved.state:
            message, url = _("{case} was published."), saved.get_absolute_url()
        else:
            message, url = _("{case} was saved."), _editor_url(saved)
        link = format_html('<a href="{}">{}</a>', url, saved.title)
        messages.success(self.request, format_html(message, case=link))
        if saved.state == Case.State.PUBLISHED and not saved.has_fix:
            note = _("It has no resolution, so readers are told that no fix is known.")
            messages.warning(self.request, note)
        if {saved.state, self.case.state} != {Case.State.DRAFT} or self.entry_id:
            report_answered(self.request, [saved], self.entry_id)
        leaves = "_save" in self.request.POST
        target = reverse("admin:kb_case_changelist") if leaves else _editor_url(saved)
        return redirect(self._with_filters(target))

    def _rebase(self) -> None:
        """Keep what was typed, and take the other person's changes to everything else."""
        start, current = self._starting_point(), Case.objects.filter(pk=self.case.pk).first()
        if current is None:
            self.case, self.notice = new_draft(), deleted_notice()
            return
        self.values, overlaps = rebased(
            _opening_values(start), self.values, _opening_values(current)
        )
        editor = current.history.values_list("author_name", flat=True).first() or ""
        self.conflict = Conflict(editor, differences(start, current), overlaps)
        self.case, self.revision = current, current.revision

    def _starting_point(self) -> Case:
        if self.case._state.adding or self.revision == self.case.revision:
            return self.case
        version = self.case.history.filter(revision=self.revision).first()
        return version.instance if version else self.case

    def _toggle(self, line: str, part: str) -> None:
        before = {name: LINES.read(self.values[f"signature-{name}"]) for name in PARTS}
        after = toggle_line(before, line, part if part in PARTS else _usual_part(before))
        self.values |= {f"signature-{name}": LINES.write(after[name]) for name in PARTS}
        if after == before:
            self.notice = _("That line has nothing that a signature could look for.")

    def _with_filters(self, url: str) -> str:
        """The list of cases is as it was left on coming back to it."""
        filters = self.request.GET.urlencode() if "_changelist_filters" in self.request.GET else ""
        return add_preserved_filters({"opts": Case._meta, "preserved_filters": filters}, url)


def blank_case() -> Case:
    case = new_draft()
    case.language = get_language() or case.language
    return case


def deleted_notice() -> str:
    return _("This case was deleted or merged while you edited it. Saving makes a new case.")


def _opening_values(case: Case) -> Values:
    return values_of(case) | ({"slug": ""} if case.pk and has_provisional_slug(case) else {})


def _usual_part(signature: Mapping[str, list[str]]) -> str:
    return "any" if signature.get("any") and not signature.get("all") else "all"


def _editor_url(case: Case) -> str:
    if case._state.adding:
        return reverse("admin:kb_case_add")
    return reverse("admin:kb_case_change", args=[case.pk])
