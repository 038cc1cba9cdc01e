"""Adds or updates cases from files: all of them or none, but for those that are left out."""

import hashlib
from collections import defaultdict
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from kb.exchange.bundles import listed
from kb.exchange.conflicts import Conflict, Version, import_reason, later_edits, removal
from kb.exchange.issues import is_issue, issue_as_draft
from kb.exchange.pack_copies import follow_their_packs, is_slug_free, pack_copied
from kb.exchange.problems import (
    MAX_PROBLEMS,
    CaseFile,
    CaseFileError,
    CheckedRecord,
    FileRecord,
    printable,
)
from kb.exchange.record_fields import applied, checked_fields
from kb.exchange.slugs import give_slugs, title_of
from kb.matching.trial import publication_problems
from kb.models import Case, CaseAlias, ChangeCounter
from kb.models.upkeep import BATCH_SIZE
from kb.records import RECORD_FIELDS, CaseRecord, create_cases, save_case

_MAX_TRIED = 2000  # signatures tried on their examples; a larger import is a move, not an edit
_SAVED_AT_ONCE = 200


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int
    total: int


class Choice(StrEnum):
    SKIP = "skip"
    MERGE = "merge"  # only what was edited in the file
    TAKE = "take"  # the whole record


@dataclass(frozen=True)
class Choices:
    by_slug: Mapping[str, Choice] = field(default_factory=dict)
    other_conflicts: Choice = Choice.SKIP


@dataclass(frozen=True)
class Change:
    record: FileRecord
    before: Case | None
    after: Case
    conflict: Conflict | None = None


class StalePreviewError(Exception):
    """The import would no longer do what its preview showed."""


class Import:
    """Iterate over `preview()` or `apply()` to the end; both may raise `CaseFileError`."""

    def __init__(
        self,
        files: Sequence[CaseFile],
        choices: Choices | None = None,
        *,
        author: User | None = None,
    ) -> None:
        self.files, self.choices, self.author = files, choices or Choices(), author
        self.records = [record for file in files for record in file.records]
        self.warnings = [printable(warning) for file in files for warning in file.warnings]
        self.proposals: list[Change] = []  # every record that differs from what is stored
        self.changes: list[Change] = []  # what is saved of them
        self.left_out: list[Change] = []
        self.unchanged = 0
        self._other_editions: list[str] = []
        self._checked: list[CheckedRecord] = []

    @property
    def added(self) -> int:
        return sum(change.before is None for change in self.changes)

    @property
    def updated(self) -> int:
        return len(self.changes) - self.added

    @property
    def conflicts(self) -> list[Change]:
        return [each for each in self.proposals if each.conflict]

    @property
    def is_in_place(self) -> bool:
        """Whether all that was chosen is stored already, with no conflict that nobody has seen."""
        unseen = (each for each in self.left_out if each.after.slug not in self.choices.by_slug)
        return not self.changes and not any(
            each.conflict and each.conflict.may_be_taken for each in unseen
        )

    @property
    def plan(self) -> str:
        """Stands for the cases that could change, as they are now."""
        states = [
            (
                each.after.slug,
                each.before and (each.before.pk, each.before.revision),
                each.conflict and each.conflict.version,
            )
            for each in self.proposals
        ]
        return hashlib.sha256(repr(states).encode()).hexdigest()

    def preview(self) -> Generator[Progress, None, None]:
        """Reads only, so it need not wait for the writers' lock."""
        yield from self._check()
        yield from self._compare()
        self.try_signatures()

    def apply(self, *, plan: str | None = None) -> Generator[Progress, None, None]:
        """Closing it early undoes everything. With a `plan`, may raise `StalePreviewError`."""
        yield from self._check()
        with transaction.atomic():
            ChangeCounter.advance()
            yield from self._compare()
            if plan not in (None, self.plan):
                raise StalePreviewError
            yield from self._save()
            transaction.set_rollback(not self.changes)

    def try_signatures(self) -> None:
        """The editor would refuse these; a file may come from a release that matched otherwise."""
        for change in self.changes[:_MAX_TRIED]:
            if change.after.signature and change.after.state == Case.State.PUBLISHED:
                self.warnings += [
                    printable(f"{change.record.place}: signature: {problem}")
                    for problem in publication_problems(change.after)
                ]

    def _check(self) -> Iterator[Progress]:
        schema, stage = CaseRecord(), _("Checking records")
        problems: list[str] = []
        sourced = ((n, record) for n, file in enumerate(self.files) for record in file.records)
        for done, (source, found) in enumerate(sourced, 1):
            try:
                record = issue_as_draft(found) if is_issue(found) else found
                fields = checked_fields(record, schema)
                if not fields.get("slug") and not title_of(fields):
                    raise CaseFileError(f"{record.place}: title: {_('This field is required.')}")
                self._checked.append(CheckedRecord(record, fields, source))
            except CaseFileError as error:
                problems += error.problems
            if len(problems) > MAX_PROBLEMS:
                break
            yield Progress(stage, done, len(self.records))
        if problems:
            raise CaseFileError(*problems)

    def _by_slug(self) -> dict[str, list[CheckedRecord]]:
        self.warnings += map(printable, give_slugs(self._checked))
        by_slug: dict[str, list[CheckedRecord]] = defaultdict(list)
        problems = []
        for each in self._checked:
            earlier = by_slug[slug := each.fields["slug"]]
            # A later file may amend an earlier one; within a file or a folder, a repeat is a slip.
            if earlier and earlier[-1].source == each.source and not each.record.only_if_new:
                message = _("%(place)s: slug: %(other)s is the case %(slug)s too.")
                places = {"place": each.record.place, "other": earlier[-1].record.place}
                problems.append(message % {**places, "slug": slug})
            earlier.append(each)
        for slug in sorted(self.choices.by_slug.keys() - by_slug.keys()):
            problems.append(_("No record has the slug %s.") % slug[:120])
        if problems:
            raise CaseFileError(*problems)
        return by_slug

    def _compare(self) -> Iterator[Progress]:
        by_slug = self._by_slug()
        slugs = list(by_slug)
        problems: list[str] = []
        for start in range(0, len(slugs), BATCH_SIZE):
            batch = slugs[start : start + BATCH_SIZE]
            stored = Case.objects.in_bulk(batch, field_name="slug")
            absent = [slug for slug in batch if slug not in stored]
            aliases = CaseAlias.objects.filter(slug__in=absent)
            renamed = dict(aliases.values_list("slug", "case__slug"))
            former = defaultdict(list)
            for version in Case.history.filter(slug__in=absent).order_by("-history_id"):
                former[version.slug].append(version)
            for slug in batch:
                try:
                    if slug in stored:
                        self._note(self._update(by_slug[slug], stored[slug]))
                    else:
                        self._note(self._addition(by_slug[slug], former[slug], renamed.get(slug)))
                except CaseFileError as error:
                    problems += error.problems
            yield Progress(_("Comparing with the stored cases"), start + len(batch), len(slugs))
        if problems:
            raise CaseFileError(*problems)
        if others := self._other_editions:
            message = _(
                "Passed over, as another edition of a pack's unedited cases (%(count)s): %(names)s."
            )
            self.warnings.append(message % {"count": len(others), "names": listed(others)})

    def _update(self, records: list[CheckedRecord], stored: Case) -> Change | None:
        records = [each for each in records if not each.record.only_if_new]
        after = applied(records, stored)
        if all(getattr(stored, name) == getattr(after, name) for name in RECORD_FIELDS):
            return None
        is_copy = stored.pack and pack_copied(records, after)
        if is_copy and not stored.is_edited:
            self._other_editions.append(stored.slug)
            return None
        conflict = later_edits(records, stored, self.author)
        if is_copy and not conflict:
            conflict = Conflict(_("It would put a pack's text over edits made here."), 0)
        return Change(records[-1].record, stored, after, conflict)

    def _addition(
        self, records: list[CheckedRecord], versions: list[Version], renamed_to: str | None
    ) -> Change | None:
        first, *others = records
        records = [first, *(each for each in others if not each.record.only_if_new)]
        last = records[-1].record
        if renamed_to and last.only_if_new:
            return None
        if removed := removal(first, versions):
            conflict, case = removed
            case.revision += 1
            return Change(last, None, applied(records, case), conflict)
        if renamed_to:
            message = _("%(old)s is a former address of the case %(new)s.")
            problem = message % {"old": first.fields["slug"], "new": renamed_to}
            raise CaseFileError(f"{last.place}: slug: {problem}")
        case = applied(records, Case())
        if (pack := pack_copied(records, case)) and is_slug_free(case.slug):
            case.pack = pack
        return Change(last, None, case)

    def _note(self, change: Change | None) -> None:
        if not change:
            self.unchanged += 1
            return
        self.proposals.append(change)
        conflict = change.conflict
        usual = self.choices.other_conflicts if conflict else Choice.TAKE
        choice = self.choices.by_slug.get(change.after.slug, usual)
        if choice == Choice.SKIP:
            self.left_out.append(change)
        elif not conflict or (choice == Choice.TAKE and conflict.may_be_taken):
            self.changes.append(change)
        elif choice == Choice.MERGE and conflict.merged:
            self.changes.append(replace(change, after=conflict.merged))
        else:
            self.left_out.append(change)

    def _save(self) -> Iterator[Progress]:
        for start in range(0, len(self.changes), _SAVED_AT_ONCE):
            batch = self.changes[start : start + _SAVED_AT_ONCE]
            new = [change for change in batch if not change.after.pk]
            # A deleted case comes back under its id, and so with its history and short link.
            for change in (each for each in batch if each.after.pk):
                save_case(
                    change.after, author=self.author, reason=import_reason(change.record.file)
                )
            cases = [change.after for change in new]
            for change in new:
                vars(change.after)["_change_reason"] = import_reason(change.record.file)
            create_cases(cases, author=self.author)
            follow_their_packs(cases)
            yield Progress(_("Saving cases"), start + len(batch), len(self.changes))
