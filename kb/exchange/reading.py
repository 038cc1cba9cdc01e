"""A case file of any format as records."""

import re
from pathlib import PurePath
from typing import NamedTuple

from django.utils.translation import gettext as _
from rest_framework.serializers import ValidationError

from kb.exchange.csv_files import read_csv
from kb.exchange.json_files import read_json
from kb.exchange.markdown_files import read_markdown
from kb.exchange.problems import CaseFile, CaseFileError, numbered_records, printable
from kb.exchange.record_fields import apply_fields, checked_fields, sentences
from kb.exchange.xlsx_files import read_xlsx
from kb.exchange.yaml_files import read_trusted_yaml, read_yaml
from kb.logs.decoding import decode
from kb.models import Case
from kb.records import CaseRecord, slug_for

MAX_FILE_BYTES = 2**29
FORMATS = ("yaml", "json", "jsonl", "csv", "xlsx", "markdown")
_OTHER_SUFFIXES = {"yml": "yaml", "ndjson": "jsonl", "tsv": "csv", "xlsm": "xlsx", "md": "markdown"}
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_YAML_START = re.compile(r"[-#%]|\w{1,30}:\s")  # "- slug: a", "title: A case"
_FENCED = re.compile(r"(\s{0,100})```\w{0,10} ?(\r?\n.*\n)```\s{0,100}", re.DOTALL)  # ```yaml
_MARKDOWN_SECTION = re.compile(
    r"^#{1,3} +(?:Symptom|Cause|Resolution|.{0,4}(?:现象|原因|解决))", re.M
)
_YAML_LIST = re.compile(r"^- (?:slug|title): ", re.M)
_SCHEMA = CaseRecord()


class ReadCase(NamedTuple):
    case: Case  # not saved
    place: str


def read_cases(
    name: str, data: bytes, *, trusted: bool = False
) -> tuple[list[ReadCase], list[str]]:
    """A file's records as checked new cases, and its warnings. It asks nothing of the database."""
    if trusted and format_of(name) == "yaml":
        file = CaseFile(numbered_records(name, read_trusted_yaml(name, data)))
    else:
        file = read_file(name, data)
    cases = []
    for record in file.records:
        fields = checked_fields(record, _SCHEMA)
        if record.stem and not fields.get("slug"):
            fields["slug"] = slug_for(record.stem)
        try:
            cases.append(ReadCase(apply_fields(Case(), fields, record.parts), record.place))
        except ValidationError as error:
            raise CaseFileError(*sentences(record, error)) from error
    return cases, list(file.warnings)


def format_of(name: str) -> str:
    """The format that a file's name ends in, or nothing."""
    suffix = PurePath(name).suffix.lower().removeprefix(".")
    return suffix if suffix in FORMATS else _OTHER_SUFFIXES.get(suffix, "")


def read_file(name: str, data: bytes, file_format: str = "") -> CaseFile:
    """Where neither the caller nor the name gives the format, the content does."""
    name, file_format = printable(name), file_format or format_of(name)
    if len(data) > MAX_FILE_BYTES:
        message = _("%(file)s is larger than the limit of %(limit)s MiB. Split it.")
        raise CaseFileError(message % {"file": name, "limit": MAX_FILE_BYTES // 2**20})
    if file_format == "xlsx" or data.startswith((_ZIP, _OLD_EXCEL)):
        return read_xlsx(name, data)
    text = _text(name, data)
    if file_format != "markdown":
        text = _unfenced(text)
    file_format = file_format or _format_in(text)
    if file_format == "markdown":
        return read_markdown(name, text, is_named=bool(PurePath(name).suffix))
    if file_format == "csv":
        return CaseFile(read_csv(name, text))
    found = (read_yaml if file_format == "yaml" else read_json)(name, text)
    return CaseFile(numbered_records(name, found))


def _text(name: str, data: bytes) -> str:
    text = decode(data)
    # A log is matched despite a stray byte, but a case must not be stored with letters lost.
    is_typed = any("\ufffd".encode(each) in data for each in ("utf-8", "gb18030", "utf-16-le"))
    if (position := text.find("\ufffd")) >= 0 and not is_typed:
        message = _("%(file)s, line %(line)s: this is not UTF-8, GBK or UTF-16. Save it as UTF-8.")
        raise CaseFileError(message % {"file": name, "line": text.count("\n", 0, position) + 1})
    return text


def _unfenced(text: str) -> str:
    """A file copied from a chat or a wiki keeps its Markdown fence. Lines keep their numbers."""
    return fenced[1] + fenced[2] if (fenced := _FENCED.fullmatch(text)) else text


def _format_in(text: str) -> str:
    start = text[:1000].lstrip()
    is_document = start.startswith(("# ", "## ", "---")) and not _YAML_LIST.search(text[:1000])
    if is_document and _MARKDOWN_SECTION.search(text):
        return "markdown"
    return "json" if start.startswith(("{", "[")) else "yaml" if _YAML_START.match(start) else "csv"
