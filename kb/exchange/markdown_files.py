"""A case as a Markdown file: the fields as front matter, then its prose in sections."""

import difflib
import re
import unicodedata
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from kb.exchange.columns import column_named
from kb.exchange.markdown_sections import Runbook, code_in, read_runbooks
from kb.exchange.problems import CaseFile, CaseFileError, FileRecord, shown
from kb.exchange.yaml_files import dump_yaml, read_yaml
from kb.models.case import PROSE_FIELDS, Case
from kb.records import EXPORT_MARKS, RECORD_FIELDS
from kb.records.fields import MAX_PROSE_LENGTH
from kb.signatures import extract_signature

MAX_BODY_LENGTH = 1_000_000
_MAX_EXAMPLES = 20

_OPENING = re.compile(r"\s*+---[ \t]*\n(?=\s*+(?:#.*\n\s*+)*+(?:[^\n:#]{1,60}:\s|\{|---))")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_SAMPLE = 20_000
_ABOUT_THE_FOLDER = ("readme", "index", "_index", "summary", "changelog", "contributing", "license")
_YES = ("true", "yes")


def read_markdown(name: str, text: str, *, is_named: bool = True) -> CaseFile:
    """`is_named` says that the file's name may stand in for a slug and a title."""
    front, body = _split(name, re.sub(r"\r\n?", "\n", text))
    if len(body) > MAX_BODY_LENGTH:
        message = _("%(file)s has more than %(limit)s characters, too many for a case.")
        raise CaseFileError(message % {"file": name, "limit": MAX_BODY_LENGTH})
    fields, others = _fields(name, front)
    books = read_runbooks(body, title=str(fields.get("title") or "").strip())
    # macOS writes the accents of a name apart from their letters.
    stem = unicodedata.normalize("NFC", PurePath(name).stem) if is_named else ""
    if not fields and not books[0].title and not books[0].prose:
        return CaseFile([], [_("%s is passed over: it is empty.") % name])
    if stem.casefold().partition(".")[0] in _ABOUT_THE_FOLDER and "slug" not in fields:
        if not books[0].has_sections:
            message = _("%s is passed over: it has no symptom, cause or resolution.")
            return CaseFile([], [message % name])
        stem = ""
    stem = "" if books[1:] else stem
    records = [
        FileRecord(
            name,
            number,
            _("line %s") % (book.line + front.count("\n")) if books[1:] else "",
            _record(fields, book, stem),
            stem=stem,
        )
        for number, book in enumerate(books, 1)
    ]
    message = _("%(file)s: passed over in the front matter, as no field of a case: %(names)s.")
    return CaseFile(records, [message % {"file": name, "names": ", ".join(others)}] * bool(others))


def _split(name: str, text: str) -> tuple[str, str]:
    """The front matter keeps its lines' numbers."""
    if not (opening := _OPENING.match(text[:10_000])):
        return "", text
    if not (closing := _CLOSING.search(text, opening.end())):
        raise CaseFileError(_("%s: the front matter needs a line of --- at its end.") % name)
    return text[: closing.start()], text[closing.end() :]


def _fields(name: str, front: str) -> tuple[dict[str, Any], list[str]]:
    """A case's fields, and the names of those that a wiki or a site generator keeps there."""
    fields: dict[str, Any] = {}
    others = []
    for _line, data in read_yaml(name, front):
        if not isinstance(data, dict):
            raise CaseFileError(_("%s: a record is a set of fields, such as title.") % name)
        for key, value in data.items():
            if known := _field(str(key), value, taken=data.keys() | fields.keys()):
                fields |= known
            elif difflib.get_close_matches(str(key)[:60], RECORD_FIELDS, cutoff=0.85):
                fields[key] = value  # misspelt, so it is refused
            else:
                others.append(shown(str(key)))
    return fields, others


def _field(key: str, value: Any, taken: set[str]) -> dict[str, Any]:
    if key in ("phrasings", "tags", "related") and isinstance(value, str):
        return {key: column_named(key).read(value)}  # type: ignore[union-attr]
    if key in (*RECORD_FIELDS, *EXPORT_MARKS):
        return {key: value}
    if key == "draft" and str(value).lower() in _YES and "state" not in taken:
        return {"state": Case.State.DRAFT.value}
    column = column_named("language" if key == "lang" else key)
    if not column or column.path[1:] or column.path[0] in taken:
        return {}
    try:
        value = column.read(value) if isinstance(value, str) else value
    except ValidationError:
        return {column.path[0]: value}
    # "status: reviewed" is about the page.
    is_foreign = column.path == ("state",) and value not in Case.State.values
    return {} if is_foreign else {column.path[0]: value}


def _record(fields: Mapping[str, Any], book: Runbook, stem: str) -> dict[str, Any]:
    record = dict(fields)
    if not record.get("title") and (book.title or not record.get("slug")):
        record["title"] = book.title or re.sub(r"-+", " ", stem)
    # Logs are quoted in whichever language they were printed.
    words = _CODE.sub("", "\n".join([str(record.get("title")), *book.prose.values()])[:_SAMPLE])
    is_chinese = len(_CHINESE.findall(words)) > len(re.findall("[A-Za-z]+", words))
    is_translated = "translations" in record or any(path[1:] for path in book.prose)
    if is_chinese and not is_translated:
        record.setdefault("language", "zh-hans")
    # Only an example makes a case match a log.
    quoted = code_in(book.own_symptom[:MAX_PROSE_LENGTH]) if "logs" not in record else []
    if logs := [each for each in quoted[:_MAX_EXAMPLES] if extract_signature(each).fingerprint]:
        record["logs"] = logs
    for path, text in book.prose.items():
        holder = record
        for key in path[:-1] if path[1:2] != (record.get("language", "en"),) else ():
            inner = holder.get(key) or {}
            if not isinstance(inner, dict):
                break  # the record's checks say what is wrong with it
            holder[key] = dict(inner)
            holder = holder[key]
        else:
            if isinstance(earlier := holder.get(path[-1]) or "", str):
                holder[path[-1]] = f"{earlier}\n\n{text}".strip()
    return record


def dump_markdown(record: Mapping[str, Any]) -> str:
    """Prose that would read back otherwise, as with its own `## Cause`, is in the front matter."""
    sections: dict[str, str] = {}
    for name in PROSE_FIELDS:
        # What follows must be seen too: an open fence would swallow it.
        tried = dict.fromkeys(PROSE_FIELDS, "") | sections | {name: record[name]}
        (book,) = read_runbooks(body := _body(tried), title=record["title"])
        if "\r" not in body and book.prose == {(each,): text for each, text in tried.items()}:
            sections[name] = record[name]
    front = {name: value for name, value in record.items() if name not in sections}
    return f"---\n{dump_yaml(front)}---\n{_body(dict.fromkeys(PROSE_FIELDS, '') | sections)}"


def _body(sections: Mapping[str, str]) -> str:
    return "".join(
        f"\n## {name.capitalize()}\n" + (f"\n{text}\n" if text else "")
        for name, text in sections.items()
    )
