"""The whole catalogue, out and in again."""

import shutil
import subprocess

import pytest

from kb.catalogue.offers import offers_in
from kb.exchange.markdown_files import dump_markdown
from kb.exchange.reading import read_cases
from kb.exchange.tables import write_table
from kb.exchange.xlsx_files import write_xlsx
from kb.models import Case
from kb.packs import shipped_packs
from kb.records import to_record
from tests.exchange.samples import FULL

ESCAPES = "PP-LCNet_x0_25 _x1_0 _xA_ _x0041_ _x005F_ x005F_ \x1b[0m\n\t=1+1"


@pytest.fixture(scope="module")
def records():
    offers = offers_in(*shipped_packs()).by_slug.values()
    return [*(to_record(Case(**each.record)) for each in offers), FULL | {"cause": ESCAPES}]


def read(name, data):
    return [to_record(each.case) for each in read_cases(name, data)[0]]


def test_markdown_loses_nothing(records):
    for record in records:
        assert read("a.md", dump_markdown(record).encode()) == [record]


@pytest.mark.processes
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_a_workbook_that_libreoffice_saved_loses_nothing(records, tmp_path):
    with (tmp_path / "cases.xlsx").open("wb") as stream:
        write_xlsx(write_table(records), stream)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved"]
    subprocess.run([*command, "cases.xlsx"], cwd=tmp_path, check=True, timeout=300)
    saved = read("cases.xlsx", (tmp_path / "saved/cases.xlsx").read_bytes())
    for after, before in zip(saved, records, strict=True):
        assert after == before
