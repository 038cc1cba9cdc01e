"""Made-up cases, and workbooks as spreadsheets save them."""

import io
import zipfile

import openpyxl

LOG = "RuntimeError: gearbox calibration table is truncated at entry 17"
PHRASE = "gearbox calibration table is truncated"

FULL = {
    "slug": "gearbox",
    "title": "The gearbox table is cut short",
    "language": "en",
    "kind": "failure",
    "symptom_only": True,
    "general": True,
    "captures": ["gear {gear} is stuck"],
    "state": "published",
    "component": "cann",
    "symptom": "- It stops\n- at once",
    "cause": 'A "short" table; see below.',
    "resolution": "```bash\nrecalibrate --all\n```",
    "resolution_status": "confirmed",
    "signature": {"all": [PHRASE], "none": ["table is locked"]},
    "logs": [
        LOG,
        {"text": f"step 2\n{LOG}", "source": "rack 4", "environment": {"python": "3.10"}},
    ],
    "affects": {"cann": ">=8.0.RC1,<8.1.RC1", "chip_family": ["a2", "a3"]},
    "fixed_in": {"python": "3.10"},
    "seen_on": [{"cann": "8.0.RC2", "python": "3.10"}, {"cann": "8.0.0"}],
    "phrasings": ["it grinds, then stops", "齿轮卡住了"],
    "tags": ["gears", "齿轮"],
    "related": [],
    "sources": ["https://example.org/1", {"url": "https://example.org/2", "title": "A thread"}],
    "translations": {
        "zh-hans": {
            "title": "齿轮表不完整",
            "symptom": "中止",
            "cause": "表过短",
            "resolution": "校准",
        }
    },
}


def workbook(rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def with_sheet_xml(data, old, new):
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as source,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            part = source.read(name)
            if name.endswith("sheet1.xml"):
                assert old in part
                part = part.replace(old, new)
            target.writestr(name, part)
    return stream.getvalue()
