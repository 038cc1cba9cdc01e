import csv
import datetime
import io

import pytest

from kb.exchange.columns import column_named
from kb.models import Case
from kb.records import to_record
from tests.exchange.samples import FULL, LOG, with_sheet_xml, workbook

HEADER = ["slug", "title", "resolution_status", "state", "fixed_in.python", "tags"]
ROWS = [
    ["a", "显存不足, 重启", "confirmed", "draft", "3.10", "x, y"],
    ["b", 'Two; "quoted"', "", "draft", "", ""],
]
CHINESE = [
    ["短名", "标题", "解决状态", "状态", "修复版本（Python）", "标签"],
    ["a", ROWS[0][1], "已验证的方案", "草稿", "3.10", "x、y"],
    ["b", ROWS[1][1], "", "草稿", "", ""],
]
LAYOUTS = {
    "clean": [HEADER, *ROWS],
    "title above": [["Our cases"], ["Title", "Cases of 2026"], [], HEADER, *ROWS],
    "empty rows": [[], HEADER, [""] * 6, ROWS[0], [" "], ROWS[1], []],
    "natural": [["SLUG", " Title* ", "Resolution Status", "State", "Fixed in (Python)", "Tags"], *ROWS],
    "chinese": CHINESE,
    "full width": [["ｓｌｕｇ", *HEADER[1:]], ROWS[0], [*ROWS[1][:3], "Ｄｒａｆｔ"]],
    "numbered": [["序号", *HEADER], ["1", *ROWS[0]], ["2", *ROWS[1]], ["3"]],
    "pandas index": [["", *HEADER], ["0", *ROWS[0]], ["1", *ROWS[1]]],
    "unused column": [[*HEADER, "Owner"], *ROWS],
    "repeated header": [HEADER, ROWS[0], HEADER, ROWS[1]],
}  # fmt: skip


def as_csv(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def assert_the_two_cases():
    names = ("slug", "title", "resolution_status", "state", "fixed_in", "tags")
    assert list(Case.objects.values_list(*names)) == [
        ("a", ROWS[0][1], "confirmed", "draft", {"python": "3.10"}, ["x", "y"]),
        ("b", ROWS[1][1], "unresolved", "draft", {}, []),
    ]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("name", "save"), [("a.csv", as_csv), ("a.xlsx", workbook)])
def test_a_sheet_as_people_lay_it_out_reads_as_a_clean_one(commands, layout, name, save):
    commands.load(name, save(LAYOUTS[layout]))
    assert_the_two_cases()


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_any_separator_and_encoding_reads_the_same(commands, separator, encoding):
    commands.load("a.csv", as_csv([["案例, 汇总"], *CHINESE], separator).encode(encoding))
    assert_the_two_cases()


@pytest.mark.parametrize(
    ("header", "meaning"),
    [
        ("Signature (any)", "signature.any"),
        ("特征.排除", "signature.none"),
        ("中文标题", "title.zh-hans"),
        ("Cause (English)", "cause.en"),
        ("title_zh_CN", "title.zh-hans"),
        ("translations.zh-hans.cause", "cause.zh-hans"),
        ("Log 2", "logs.2"),
        ("logs.2.environment", "logs.2.environment"),
        ("Affects Torch-NPU", "affects.torch_npu"),
        ("fixed_in.libexample", "fixed_in.libexample"),
        ("Seen on date", None),
        ("Title length", None),
        ("Resolution id", None),
        ("Fix owner", None),
    ],
)
def test_a_header_names_its_column(header, meaning):
    column = column_named(header)
    assert (column and column.header) == meaning


def test_a_blank_cell_clears_its_field_but_not_a_choice(commands):
    commands.load("a.json", FULL)
    commands.load("a.csv", "slug,cause,tags,logs.1,resolution_status,language\ngearbox,,,,,")
    assert to_record(Case.objects.get()) == FULL | {"cause": "", "tags": [], "logs": []}


def test_a_column_for_a_part_of_a_field_leaves_the_other_parts(commands):
    commands.load("a.json", FULL)
    commands.load(
        "a.csv", "slug,title.zh-hans,signature.none,fixed_in.cann\ngearbox,新标题,,8.1.RC1"
    )
    assert to_record(Case.objects.get()) == FULL | {
        "translations": {"zh-hans": FULL["translations"]["zh-hans"] | {"title": "新标题"}},
        "signature": {"all": FULL["signature"]["all"]},
        "fixed_in": {"cann": "8.1.RC1", "python": "3.10"},
    }


def test_a_column_in_the_cases_own_language_holds_its_own_words(commands):
    commands.load("a.csv", "中文标题,English title\n显存不足,Out of memory")
    case = Case.objects.get()
    assert (case.slug, case.title) == ("out-of-memory", "Out of memory")
    assert case.translations == {"zh-hans": {"title": "显存不足"}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("title,Owner\nA,Li", "column B, “Owner”, is no field"),
        ("id,title\nFB-1,A", "column A, “id”, is no field"),
        ("title,cause\nA,one, two", "column C has data but no header"),
        ("title,标题\nA,B", "columns A and B both hold"),
        ("title,fixed_in,fixed_in.cann\nA,,", "columns B and C both hold"),
        ("a,b\n1,2", "no header was found"),
        ('title,cause\nA,"open\nB,x', "row 2: not valid CSV"),
        ("title,fixed in\n\nA,soon", "record 1 (row 3, A): fixed_in, cell B3"),
        ("title,kind\nA,odd", "record 1 (row 2, A): kind"),
        ("title,cause\n,x", "record 1 (row 2): title"),
    ],
)
def test_a_sheet_that_cannot_be_read_whole_is_refused_with_the_cause(commands, text, cause):
    assert cause in commands.refusal("a.csv", text)


def version_cell(value, number_format=None):
    def change(sheet):
        sheet["B2"].number_format = number_format or sheet["B2"].number_format

    return workbook([["title", "seen_on.python"], ["A", value]], change)


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [(3.1, "0.00", "3.10"), (8, "0.0_ ", "8.0"), (3, None, "3")],
)
def test_a_number_reads_as_its_format_shows_it(commands, value, number_format, shown):
    commands.load("a.xlsx", version_cell(value, number_format))
    assert Case.objects.get().seen_on == [{"python": shown}]


@pytest.mark.parametrize(
    ("value", "number_format", "cause"),
    [
        (3.1, None, "Format the column as text"),
        (3.1, "@", "Format the column as text"),
        (3.12, "0.0", "Format the column as text"),
        (datetime.date(2026, 3, 10), None, "Format the column as text"),
        ("=A1", None, "no saved result"),
        ("#REF!", None, "the error #REF!"),
    ],
)
def test_a_cell_that_lost_what_was_typed_is_refused_by_name(commands, value, number_format, cause):
    message = commands.refusal("a.xlsx", version_cell(value, number_format))
    assert "seen_on.python, cell B2" in message
    assert cause in message


def test_a_formula_reads_as_its_saved_result(commands):
    old, new = b'r="B2"><f>A1</f><v />', b'r="B2" t="str"><f>A1</f><v>3.10</v>'
    commands.load("a.xlsx", with_sheet_xml(version_cell("=A1"), old, new))
    assert Case.objects.get().seen_on == [{"python": "3.10"}]


def test_a_merged_cell_counts_for_each_of_its_rows(commands):
    rows = [["title", "component"], ["A", "cann"], ["B"], ["C"]]
    commands.load("a.xlsx", workbook(rows, lambda sheet: sheet.merge_cells("B2:B3")))
    assert list(Case.objects.values_list("component", flat=True)) == ["cann", "cann", ""]


def test_every_sheet_with_a_header_is_read_and_the_others_are_named(commands):
    def add_sheets(sheet):
        sheet.parent.create_sheet("Notes", 0).append(["Fill in the next sheet"])
        more = sheet.parent.create_sheet("More")
        more.append(["标题"])
        more.append(["B"])

    assert "2 added" in commands.load("a.xlsx", workbook([["title"], ["A"]], add_sheets))
    assert "“Notes” is left out" in commands.errors


def test_a_wrongly_stated_range_hides_no_row(commands):
    data = with_sheet_xml(workbook([HEADER, *ROWS]), b'ref="A1:F3"', b'ref="A1"')
    commands.load("a.xlsx", data)
    assert_the_two_cases()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        pytest.param(b"<sheetData>", b"<sheetData>" + b" " * 2**25, "unpacks to more", id="bomb"),
        (b'<row r="2"', b'<row r="2000000000"', "too many rows"),
        (b"<worksheet", b'<!DOCTYPE a [<!ENTITY a "b">]><worksheet', "cannot be read"),
        (b"</sheetData>", b"", "cannot be read"),
    ],
)
def test_a_damaged_or_inflated_workbook_is_refused(commands, old, new, cause):
    data = with_sheet_xml(workbook([["title"], ["A"]]), old, new)
    assert cause in commands.refusal("a.xlsx", data)


@pytest.mark.parametrize(
    ("text", "changed"),
    [
        ("slug,title,cause,tags,signature.all,title.zh-hans\ngearbox,New", {"title": "New"}),
        ("slug,logs.1,logs.2,seen_on.cann\ngearbox,New", {"logs": ["New", FULL["logs"][1]]}),
        (f'slug,logs.1,logs.2,logs.2.source,logs.2.environment\ngearbox,{LOG},"step 2\n{LOG}"', {}),
        ("slug,seen_on.cann,seen_on.python\ngearbox,8.0.RC2", {}),
    ],
)
def test_a_short_row_leaves_the_fields_that_it_does_not_reach(commands, text, changed):
    commands.load("a.json", FULL)
    commands.load("a.csv", text)
    assert to_record(Case.objects.get()) == FULL | changed
    assert "row 2: fewer cells" in commands.errors


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("fixed_in.python", "10-Mar"),
        ("affects.python", "Mar-10"),
        ("seen_on.python", "3月10日"),
        ("seen_on.cann", "8/1/2000"),
        ("fixed_in.cann", "2008-01-01 00:00:00"),
        ("fixed_in.python", "03. Okt"),
        ("fixed_in.torch", "02.01.2001"),
        ("fixed_in.python", "46091"),
        ("fixed_in", "python: 10-Mar-26"),
    ],
)
def test_a_date_is_refused_as_a_version_with_the_cause(commands, column, cell):
    assert "is a date, not a version" in commands.refusal("a.csv", f"title,{column}\nA,{cell}")


@pytest.mark.parametrize("version", ["2024.3.10", "24.1.rc2", "1.0-rc1", "2.1.0.dev20260310"])
def test_a_version_that_holds_a_date_is_none(commands, version):
    commands.load("a.csv", f"title,fixed_in.libexample\nA,{version}")
    assert Case.objects.get().fixed_in == {"libexample": version}


def test_windows_1252_reads_as_typed(commands):
    title = "The job won’t start – café"
    commands.load("a.csv", f"title,cause\n{title},It doesn’t".encode("cp1252"))
    assert Case.objects.get().title == title


TEXT = "标题,原因\n显存不足导致训练中止,批大小过大\n通信超时,网络配置错误"


@pytest.mark.parametrize("data", [TEXT.encode() + b"\x92x", TEXT.encode("gbk")[:-1]])
def test_a_stray_byte_or_half_a_character_is_refused_with_its_line(commands, data):
    assert "line 3: the byte 0x" in commands.refusal("a.csv", data)


def test_a_cell_that_libreoffice_damaged_is_refused(commands):
    data = workbook([["title"], ["PP-LCNet_x0000_25"]])
    assert "LibreOffice has replaced" in commands.refusal("a.xlsx", data)


def test_scientific_notation_is_refused_as_a_version(commands):
    assert "is a number" in commands.refusal("a.csv", "title,fixed_in.python\nA,3.10E+00")
