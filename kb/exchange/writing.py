"""Cases as a file of any format."""

import zipfile
from collections.abc import Iterable, Iterator
from typing import IO, Any

from django.db.models import QuerySet

from kb.exchange.csv_files import dump_csv
from kb.exchange.json_files import dump_json
from kb.exchange.markdown_files import dump_markdown
from kb.exchange.marks import exported_record
from kb.exchange.tables import write_table
from kb.exchange.xlsx_files import write_xlsx
from kb.exchange.yaml_files import dump_yaml
from kb.models import Case
from kb.models.upkeep import BATCH_SIZE


def write_cases(cases: QuerySet[Case], stream: IO[bytes], file_format: str) -> None:
    """Markdown is a file for each case, so it is written as a zip archive."""
    records = _records(cases)
    if file_format == "markdown":
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in markdown_files(cases):
                archive.writestr(name, data)
    elif file_format == "xlsx":
        write_xlsx(write_table(records), stream)
    else:
        stream.writelines(text.encode() for text in _TEXT_WRITERS[file_format](records))


def markdown_files(cases: QuerySet[Case]) -> Iterator[tuple[str, bytes]]:
    return ((f"{each['slug']}.md", dump_markdown(each).encode()) for each in _records(cases))


def _records(cases: QuerySet[Case]) -> Iterator[dict[str, Any]]:
    """By slug, sorted here because each database has its own idea of where a hyphen goes."""
    ids = [pk for _slug, pk in sorted(cases.values_list("slug", "pk"))]
    for start in range(0, len(ids), BATCH_SIZE):
        batch = ids[start : start + BATCH_SIZE]
        stored = Case.objects.in_bulk(batch)
        yield from (exported_record(stored[pk]) for pk in batch if pk in stored)


def _json_lines(records: Iterable[dict[str, Any]]) -> Iterator[str]:
    return (dump_json(record) + "\n" for record in records)


def _json_list(records: Iterable[dict[str, Any]]) -> Iterator[str]:
    yield "["
    for index, record in enumerate(records):
        yield ("," if index else "") + "\n" + dump_json(record, indent=2)
    yield "\n]\n"


def _yaml_list(records: Iterable[dict[str, Any]]) -> Iterator[str]:
    return (dump_yaml([record]) + "\n" for record in records)


def _csv_rows(records: Iterable[dict[str, Any]]) -> Iterator[str]:
    return dump_csv(write_table(records))


_TEXT_WRITERS = {"jsonl": _json_lines, "json": _json_list, "yaml": _yaml_list, "csv": _csv_rows}
