import csv
import io
import json

import openpyxl
import pytest
from django.core.management import CommandError
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from rest_framework.serializers import ValidationError

from benchmarks.node import Node
from kb.exchange.reading import FORMATS
from kb.models import Case
from kb.records import CaseRecord
from tests.exchange.samples import FULL

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "'=1", "＝1", "#N/A"]
AWKWARD = [
    FULL,
    {"slug": "a-b", "title": "no", "state": "draft", "resolution_status": "suggested"},
    {"slug": "aa", "title": "中文", "language": "zh-hans", "translations": {"en": {"cause": "x"}}},
    {
        "title": "3.10",
        "tags": ["a, b", "3.10"],
        "signature": {"any": ['["gear"]']},
        "fixed_in": {"cann": ["8.0.0"]},
        "seen_on": [{}, {"my.lib": "1, 2"}],
        "logs": [
            '["a log"]',
            "\x1b[31mred\rover _x0041_ \u2028\x85\uffff end",
            "😀\x07 = " * 40_000,
        ],
        "translations": {"yue": {"title": "null"}},
    },
    *({"slug": f"f{n}", "title": text, "tags": [text]} for n, text in enumerate(FORMULAS)),
]


@pytest.mark.parametrize("file_format", FORMATS)
def test_an_export_imports_into_an_empty_portal_as_the_same_bytes(commands, file_format):
    commands.load("a.json", AWKWARD)
    lines, exported = commands.export("jsonl"), commands.export(file_format)
    Case.objects.all().delete()
    Case.history.all().delete()
    commands.load(f"again.{file_format}", exported)
    assert commands.export("jsonl") == lines
    assert file_format in ("xlsx", "markdown") or commands.export(file_format) == exported


@pytest.mark.parametrize("file_format", FORMATS)
def test_the_export_of_an_empty_portal_imports(commands, file_format):
    assert "0 added" in commands.load(f"a.{file_format}", commands.export(file_format))
    assert "holds no cases" in commands.errors


PIECES = [*"a中'\"=-,;:\n\r\t []{}#\\\x1b\x85\ufeff\ufffd", "_x000A_", "3.10", "null"]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join).filter(str.strip)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(TEXTS, TEXTS, TEXTS)
def test_any_text_survives_every_format(commands, monkeypatch, first, second, third):
    # Hypothesis seeds `random` alike for each example, and Whoosh names its files by it.
    monkeypatch.setattr("kb.management.commands.import_cases.sync_index", lambda: None)
    record = {
        "slug": "a",
        "title": first,
        "cause": second,
        "tags": [second, third],
        "logs": [{"text": third, "source": first, "environment": {"cann": second}}],
        "sources": [{"url": "https://example.org/", "title": third}],
    }
    try:
        CaseRecord().run_validation(record)
    except ValidationError:
        assume(False)
    commands.load("a.json", record)
    for each in FORMATS:
        assert "1 unchanged" in commands.load(f"a.{each}", commands.export(each), "--dry-run")


def test_no_csv_cell_starts_as_a_formula(commands):
    commands.load("a.json", AWKWARD)
    rows = csv.reader(io.StringIO(commands.export("csv").decode("utf-8-sig"), newline=""))
    cells = [cell for row in rows for cell in row]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@\t\r＝"))]


def test_every_workbook_cell_is_text_within_excels_limit(commands):
    commands.load("a.json", AWKWARD)
    sheet = openpyxl.load_workbook(io.BytesIO(commands.export("xlsx"))).active
    cells = [cell for row in sheet.iter_rows() for cell in row if cell.value]
    assert "=1+1" in [cell.value for cell in cells]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    assert max(len(cell.value.encode("utf-16-le")) for cell in cells) <= 2 * 32_767
    assert sheet.column_dimensions["B"].number_format == "@"


def test_cells_are_in_the_editors_notation(commands):
    commands.load("a.json", FULL)
    (row,) = csv.DictReader(io.StringIO(commands.export("csv").decode("utf-8-sig")))
    assert row["seen_on"] == "cann: 8.0.RC2, python: 3.10\ncann: 8.0.0"
    assert row["sources"] == "https://example.org/1\nhttps://example.org/2 A thread"
    assert (row["tags"], row["title.zh-hans"]) == ("gears, 齿轮", "齿轮表不完整")


@pytest.mark.parametrize(
    ("name", "cause"), [("db.sqlite3", "names no format"), ("gone/a.csv", "Cannot write")]
)
def test_a_bad_output_is_refused(commands, name, cause):
    with pytest.raises(CommandError, match=cause) as raised:
        commands.run("export_cases", "--output", str(commands.folder / name))
    assert raised.value.returncode == 2


@pytest.mark.processes
def test_output_is_utf_8_whatever_the_locale(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    node = Node(tmp_path)
    (tmp_path / "a.csv").write_bytes("标题\n显存不足".encode("gbk"))
    assert "显存不足" in node.run("import_cases", "a.csv", "--dry-run")
    node.run("import_cases", "a.csv")
    node.decline_catalogue()
    assert json.loads(node.run("export_cases"))["title"] == "显存不足"
