"""The issues that `gh issue list --json` prints, as drafts."""

import re
from dataclasses import replace
from typing import Any

from django.utils.text import slugify
from django.utils.translation import gettext as _

from kb.curation.drafts import draft_from_text, versions_in
from kb.exchange.problems import CaseFileError, FileRecord
from kb.logs.redaction import redact
from kb.markup import is_too_intricate

_MAX_THREAD = 500_000
_MAX_SYMPTOM = 2000
# https://github.com/owner/repository/issues/12
_ADDRESS = re.compile(r"https?://[^\s/]{1,253}/(\S{1,200})/(?:issues|pull)/(\d{1,12})/?")
_OPENING = re.compile(r"```|~~~|<details|<!--")  # ```text
_CLOSINGS = {"<details": "</details>", "<!--": "-->"}


def is_issue(record: FileRecord) -> bool:
    return (
        record.is_mapping
        and "number" in record.data
        and not {"body", "url"}.isdisjoint(record.data)
    )


def issue_as_draft(record: FileRecord) -> FileRecord:
    issue = record.data
    address = _ADDRESS.fullmatch(_text(issue, "url"))
    if not address or "body" not in issue:
        message = _("%(place)s: %(field)s: an issue needs it. List issues with: %(command)s")
        command = "gh issue list --json number,title,body,comments,url,state"
        field = "body" if address else "url"
        raise CaseFileError(message % {"place": record.place, "field": field, "command": command})
    title, body = redact(_text(issue, "title")).strip()[:300], _text(issue, "body")
    comments = issue["comments"] if isinstance(issue.get("comments"), list) else []
    thread = "\n\n".join([body, *(_text(each, "body") for each in comments)])[:_MAX_THREAD]
    # Others answer with their own logs and versions, so the reporter's come first.
    draft = draft_from_text(body)
    if "logs" not in draft and comments:
        draft = draft_from_text(thread) | {"seen_on": draft.get("seen_on")}
    if not draft.get("seen_on"):
        draft["seen_on"] = [versions for versions in [versions_in(thread)] if versions]
    repository = slugify(re.sub(r"[/.]", "-", address[1]))[:100]
    draft |= {
        "slug": f"{repository}-{address[2]}",
        "title": title or draft["title"],
        "language": draft_from_text(title)["language"] if title else draft["language"],
        "symptom": _prose(body),
        "logs": [log | {"source": address[0]} for log in draft.get("logs", [])],
        "sources": [{"url": address[0], "title": f"{address[1]}#{address[2]}"}],
    }
    return replace(record, data=draft, only_if_new=True)


def _text(holder: Any, name: str) -> str:
    value = holder.get(name) if isinstance(holder, dict) else holder
    text = value[:_MAX_THREAD] if isinstance(value, str) else ""
    return text.replace("\r\n", "\n").encode(errors="replace").decode()


def _prose(body: str) -> str:
    """The start of the reporter's own words, without logs and the template's comments."""
    kept, position = [], 0
    while opening := _OPENING.search(body, position):
        kept.append(body[position : opening.start()])
        closing = _CLOSINGS.get(opening[0], opening[0])
        end = body.find(closing, opening.end())
        position = len(body) if end < 0 else end + len(closing)
    text = redact("".join([*kept, body[position:]])[: 5 * _MAX_SYMPTOM])
    text = re.sub(r"\n\s*\n", "\n\n", text).strip()
    if len(text) > _MAX_SYMPTOM:
        text = text[:_MAX_SYMPTOM] + "…"
    return "" if is_too_intricate(text) else text
