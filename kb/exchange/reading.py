"""A case file of any format as records."""

import re
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PurePath
from typing import NamedTuple

from django.utils.translation import gettext as _

from kb.exchange.bundles import is_hidden, open_zip, read_bundle
from kb.exchange.json_files import read_json
from kb.exchange.problems import (
    CaseFile,
    CaseFileError,
    CheckedRecord,
    numbered_records,
    printable,
    shown,
)
from kb.exchange.record_fields import applied, checked_fields
from kb.exchange.yaml_files import read_trusted_yaml, read_yaml
from kb.logs.decoding import UnknownEncodingError, decode, decode_strictly
from kb.models import Case
from kb.records import CaseRecord, slug_for

MAX_FILE_BYTES = 2**29
FORMATS = ("yaml", "json", "jsonl", "csv", "xlsx", "markdown")
_OTHER_SUFFIXES = {"yml": "yaml", "ndjson": "jsonl", "tsv": "csv", "xlsm": "xlsx", "md": "markdown"}
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_EMPTY_ZIP = b"PK\x05\x06"
_OFFICE = re.compile(rb"\[Content_Types\]\.xml|mimetypeapplication/vnd")  # xlsx, ods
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
        cases.append(ReadCase(applied([CheckedRecord(record, fields)], Case()), record.place))
    return cases, list(file.warnings)


def format_named(word: str) -> str:
    return _OTHER_SUFFIXES.get(word, word)


def format_of(name: str) -> str:
    """The format that a file's name ends in, or nothing."""
    suffix = PurePath(name).suffix.lower().removeprefix(".")
    return suffix if suffix in FORMATS else _OTHER_SUFFIXES.get(suffix, "")


def read_file(name: str, data: bytes, file_format: str = "") -> CaseFile:
    """Where neither the caller nor the name gives the format, the content does."""
    # Imported late: every command loads this module, and openpyxl and markdown-it are slow to load.
    from kb.exchange.csv_files import read_csv
    from kb.exchange.issues import issues_in, without_pull_requests
    from kb.exchange.markdown_files import read_markdown
    from kb.exchange.xlsx_files import read_xlsx

    name, file_format = printable(name), file_format or format_of(name)
    if len(data) > MAX_FILE_BYTES:
        message = _("%(file)s is larger than the limit of %(limit)s MiB. Split it.")
        raise CaseFileError(message % {"file": name, "limit": MAX_FILE_BYTES // 2**20})
    if (
        data.startswith((_ZIP, _EMPTY_ZIP))
        and format_of(name) != "xlsx"
        and not _OFFICE.search(data)
    ):
        return _read_zip(name, data)
    if file_format == "xlsx" or data.startswith((_ZIP, _OLD_EXCEL)):
        return read_xlsx(name, data)
    text = _text(name, data)
    if file_format != "markdown":
        text = _unfenced(text)
    file_format = file_format or _format_in(text)
    if file_format == "markdown":
        return read_markdown(name, text, is_named=bool(PurePath(name).suffix))
    if file_format == "csv":
        return read_csv(name, text)
    if file_format == "yaml":
        return CaseFile(numbered_records(name, read_yaml(name, text)))
    return without_pull_requests(name, numbered_records(name, issues_in(read_json(name, text))))


def read_path(path: Path, file_format: str = "") -> CaseFile:
    """A file, or a folder with all that is below it; there a format picks the files."""
    try:
        if not path.is_dir():
            with path.open("rb") as stream:
                return read_file(str(path), stream.read(MAX_FILE_BYTES + 1), file_format)
        files = sorted(_files_below(path))
    except OSError as error:
        message = _("Cannot read %(file)s: %(cause)s.")
        raise CaseFileError(
            message % {"file": error.filename or path, "cause": error.strerror}
        ) from error
    wanted = [file_format] if file_format else FORMATS
    return read_bundle(
        str(path),
        (
            (str(each.relative_to(path)), partial(read_path, each) if is_case_file else None)
            for each in files
            for is_case_file in [format_of(each.name) in wanted and each.is_file()]
        ),
    )


def _files_below(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():  # unlike rglob, it does not keep quiet about a locked folder
        if not is_hidden(PurePath(path.name)):
            yield from _files_below(path) if path.is_dir() and not path.is_symlink() else [path]


def _read_zip(name: str, data: bytes) -> CaseFile:
    try:
        with open_zip(name, data) as archive:
            members = {
                member: archive.read(entry) if format_of(member) else None
                for entry in archive.infolist()
                if not entry.is_dir() and not is_hidden(PurePath(member := _name_of(entry)))
            }
    except CaseFileError:
        raise
    except Exception as error:  # zipfile has an error of its own for each kind of damage
        message = _("%(file)s cannot be read as a zip archive (%(problem)s).")
        raise CaseFileError(message % {"file": name, "problem": shown(str(error))}) from error
    return read_bundle(
        name,
        (
            (member, partial(read_file, f"{name}/{member}", content or b"") if is_text else None)
            for member, content in sorted(members.items())
            # An archive in an archive, a workbook among them, could multiply the size limit.
            for is_text in [content is not None and not content.startswith(_ZIP)]
        ),
    )


def _name_of(entry: zipfile.ZipInfo) -> str:
    """Windows writes names in the machine's own encoding, which zipfile reads as cp437."""
    return entry.filename if entry.flag_bits & 0x800 else decode(entry.filename.encode("cp437"))


def _text(name: str, data: bytes) -> str:
    """A log is matched despite a stray byte, but a case must not be stored with letters lost."""
    try:
        return decode_strictly(data)
    except UnknownEncodingError as error:
        message = _(
            "%(file)s, line %(line)s: the byte %(byte)s cannot be read. The file is damaged or cut "
            "off, or is not UTF-8, GBK, UTF-16 or Windows-1252. Save it as UTF-8."
        )
        raise CaseFileError(
            message % {"file": name, "line": error.line, "byte": f"0x{error.byte:02X}"}
        ) from error


def _unfenced(text: str) -> str:
    """A file copied from a chat or a wiki keeps its Markdown fence. Lines keep their numbers."""
    return fenced[1] + fenced[2] if (fenced := _FENCED.fullmatch(text)) else text


def _format_in(text: str) -> str:
    start = text[:1000].lstrip()
    is_document = start.startswith(("# ", "## ", "---")) and not _YAML_LIST.search(text[:1000])
    if is_document and _MARKDOWN_SECTION.search(text):
        return "markdown"
    return "json" if start.startswith(("{", "[")) else "yaml" if _YAML_START.match(start) else "csv"
