"""Threads into reports and out again, and a report as a draft."""

import pickle
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Count

from kb.curation.drafts import example_from, versions_in
from kb.exchange.bundles import listed
from kb.exchange.issues import issue_as_draft
from kb.exchange.problems import FileRecord, printable
from kb.exchange.threads import PRIVATE, Thread
from kb.logs.redaction import redact
from kb.models import ChangeCounter, TrackerReport
from kb.models.parallel import map_on_cores
from kb.models.report_causes import (
    BATCH_SIZE,
    current_origin,
    fingerprint_of,
    rebuild_outdated_reports,
    write_digests,
)

_MAX_TITLE = 300
_MAX_BODY = 16_000  # characters
_MAX_COMMENT = 6_000
_MAX_COMMENTS = 16_000  # together
_FAILURE_ROOM = 4_100  # what `example_from` takes at most, and a fence around it
_MAX_NAMED = 21
_FIELDS = ("url", "title", "state", "versions", "updated_at", "body", "comments")

Key = tuple[str, str]


class _Prepared(NamedTuple):
    key: Key
    fields: dict[str, Any] | None  # None for a thread that has become private
    fingerprint: str = ""


class ReportImport:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._passed_over: Counter[str] = Counter()
        self._names: dict[str, list[str]] = defaultdict(list)

    def run(self, threads: Iterable[Thread]) -> Iterator[int]:
        """All or nothing. Yields how many threads it has read so far."""
        origin, remaining, read = current_origin(), iter(threads), 0
        # Reading is the slow part, so it is spooled, and other writers wait only for the saving.
        with TemporaryFile() as spool:
            batches = 0
            while batch := list(islice(remaining, BATCH_SIZE)):
                pickle.dump(self._prepare(batch), spool)
                batches, read = batches + 1, read + len(batch)
                yield read
            spool.seek(0)
            with transaction.atomic():
                ChangeCounter.advance()
                for _ in range(batches):
                    self._save(pickle.load(spool), origin)
        rebuild_outdated_reports()  # a pack may have changed meanwhile

    @property
    def warnings(self) -> list[str]:
        return [
            f"Passed over, as {why} ({count}): {listed(self._names[why])}."
            for why, count in self._passed_over.items()
        ]

    def _prepare(self, batch: list[Thread]) -> list[_Prepared]:
        for thread in batch:
            if thread.passed_over_as:
                self._pass_over(thread.key, thread.passed_over_as)
        wanted = [each for each in batch if not each.passed_over_as]
        withdrawn = [_Prepared(each.key, None) for each in batch if each.passed_over_as == PRIVATE]
        return map_on_cores(_prepared, wanted) + withdrawn

    def _pass_over(self, key: Key, why: str) -> None:
        self._passed_over[why] += 1
        if len(self._names[why]) < _MAX_NAMED:
            self._names[why].append("#".join(key))

    def _save(self, batch: list[_Prepared], origin: dict[str, str]) -> None:
        rows = TrackerReport.objects.filter(
            tracker__in={each.key[0] for each in batch}, number__in={each.key[1] for each in batch}
        )
        known = {(each.tracker, each.number): each for each in rows}
        changed: dict[Key, str] = {}
        for key, fields, fingerprint in batch:
            report = known.get(key)
            if fields is None:
                changed.pop(key, None)
                if known.pop(key, None):
                    rows.filter(tracker=key[0], number=key[1]).delete()
                    self.counts["removed"] += 1
                continue
            if report and _is_older(fields, report):
                self._pass_over(key, "older than what is stored")
                continue
            if report and "comments" not in fields and report.comments:
                fields["comments"] = report.comments
                fields["versions"] = fields["versions"] or report.versions
                fingerprint = fingerprint_of([fields["body"], *report.comments])
            if report and all(getattr(report, name) == each for name, each in fields.items()):
                self.counts["unchanged"] += 1
                continue
            self.counts["updated" if report else "added"] += 1
            known[key] = TrackerReport(tracker=key[0], number=key[1], **fields)
            changed[key] = fingerprint
        saved = TrackerReport.objects.bulk_create(
            [known[key] for key in changed],
            update_conflicts=True,
            unique_fields=["tracker", "number"],
            update_fields=_FIELDS,
        )
        write_digests(saved, list(changed.values()), origin)


def _is_older(fields: dict[str, Any], report: TrackerReport) -> bool:
    given = fields["updated_at"]
    return bool(given and report.updated_at and given < report.updated_at)


def _prepared(thread: Thread) -> _Prepared:
    body, comments, room = _storable(thread.body, _MAX_BODY), [], _MAX_COMMENTS
    for comment in thread.comments or ():
        if len(text := _storable(comment, _MAX_COMMENT)) <= room:
            comments.append(text)
            room -= len(text)
    title = " ".join(printable(redact(thread.title[: 10 * _MAX_TITLE])).split())[:_MAX_TITLE]
    # Others answer with their own versions, so the reporter's come first.
    stated = (versions_in(each) for each in (thread.body, *(thread.comments or ())))
    fields: dict[str, Any] = {
        "url": thread.url,
        "title": title or "#".join(thread.key)[-_MAX_TITLE:],
        "state": thread.state,
        "versions": next(filter(None, stated), {}),
        "updated_at": thread.updated_at,
        "body": body,
    }
    if thread.comments is not None:
        fields["comments"] = comments
    return _Prepared(thread.key, fields, fingerprint_of([body, *comments]))


def _storable(post: str, limit: int) -> str:
    """Of a long post, its start and the lines around its failure."""
    post = post.replace("\0", "")
    # Cut after redacting: half a secret would no longer be recognised.
    text = redact(post[: 2 * limit])
    if len(text) <= limit and len(post) <= 2 * limit:
        return text
    start = text[: limit - _FAILURE_ROOM].rpartition("\n")[0]
    start += "\n```" * (start.count("```") % 2)
    return f"{start}\n\n```\n{example_from(post)}\n```"[:limit]


def trackers() -> dict[str, int]:
    counted = TrackerReport.objects.values_list("tracker").annotate(Count("pk"))
    return dict(counted.order_by("tracker"))


def tracker_named(address: str) -> str:
    """From its name, or the address of its project or of its list of issues."""
    return re.sub(r"^https?://|(?:\.git|(?:/-)?/issues)?/*$", "", address.strip().lower())


def remove_reports(names: Iterable[str]) -> int:
    reports = TrackerReport.objects.filter(tracker__in=list(names))
    removed = 0
    with transaction.atomic():
        ChangeCounter.advance()
        while ids := list(reports.values_list("pk", flat=True)[:BATCH_SIZE]):
            TrackerReport.objects.filter(pk__in=ids).only("pk").delete()
            removed += len(ids)
    return removed


def report_as_draft(report: TrackerReport) -> dict[str, Any]:
    """The record that `import_cases` would make of its thread."""
    issue = {
        "url": f"https://{report.tracker[:200].rstrip('/')}/issues/{report.number[:12]}",
        "title": report.title,
        "body": report.body,
        "comments": [{"body": each} for each in report.comments],
    }
    draft: dict[str, Any] = issue_as_draft(FileRecord(report.tracker, 1, "", issue)).data
    return draft | {
        "logs": [log | {"source": report.url} for log in draft["logs"]],
        "sources": [draft["sources"][0] | {"url": report.url}],
        "seen_on": [report.versions] if report.versions else [],
    }
