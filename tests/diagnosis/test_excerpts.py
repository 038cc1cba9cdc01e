import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.diagnosis import Question, diagnose
from kb.diagnosis.excerpt import MAX_EXCERPT, Excerpt
from kb.diagnosis.excerpting import redacted, without_secrets
from kb.intake import LogFile

pytestmark = pytest.mark.django_db

ERROR = "RuntimeError: the sprocket manifest is unreadable"
FILLER = "a line of progress that says nothing at all\n" * 400
LINES = st.dictionaries(st.integers(1, 30), st.sampled_from(["", "a", "…", "b c"]), min_size=1)


def passed_on(*logs):
    diagnosis = redacted(diagnose(Question(files=logs)))
    return diagnosis.excerpt.text, [each.text for each in diagnosis.answer.signature.errors]


@given(st.dictionaries(st.sampled_from(["", "a.log", "x:1/b @@.log"]), LINES, min_size=1))
def test_an_excerpt_is_read_back_from_its_text(files):
    excerpt = Excerpt({name: dict(sorted(lines.items())) for name, lines in files.items()})
    assert Excerpt.parse(excerpt.text) == excerpt


def test_a_logs_line_that_looks_like_a_marker_stays_a_line():
    text, _quotes = passed_on(LogFile(f"@@ other.log:7 @@\n{ERROR}"))
    assert Excerpt.parse(text).files == {"": {1: " @@ other.log:7 @@", 2: ERROR}}


def test_lines_that_are_added_push_the_later_ones_down():
    assert Excerpt.parse("a\nb\nc\n@@ 2 @@\nd").files[""] == {1: "a", 2: "b", 3: "c", 4: "d"}


@pytest.mark.parametrize("filler", ["", FILLER], ids=["short", "long"])
@pytest.mark.parametrize(
    "secret",
    [
        '{"password": "Xy7kLm99", "error": "' + ERROR + '"}',
        "x" * 5000 + ' {"password": "Xy7kLm99", "error": "' + ERROR + '"} ' + "y " * 5000,
        "-----BEGIN RSA PRIVATE KEY-----\n" + ("Xy7kLm99" * 8 + "\n") * 20 + ERROR,
    ],
    ids=["before the quote", "in a long line", "far below its heading"],
)
def test_a_secret_is_taken_out_before_anything_is_cut(filler, secret):
    assert "Xy7kLm99" not in str(passed_on(LogFile(filler + secret)))


def test_files_that_are_named_for_addresses_stay_apart():
    text, _quotes = passed_on(LogFile("ok", "10.1.2.3/a.log"), LogFile(ERROR, "10.1.2.4/a.log"))
    assert list(Excerpt.parse(text).files) == ["<ip>/a.log", "<ip>/a.log (2)"]


def test_an_excerpt_is_bounded_and_comes_back_from_a_form_unchanged():
    logs = [
        LogFile(
            f"{FILLER}50%\r99%\nValueError: the gear{name} jammed {'hard ' * 90}\n", f"{name}.log"
        )
        for name in ("".join(pair) for pair in zip("abcdefghij" * 4, "klmnopq" * 6, strict=False))
    ]
    text, _quotes = passed_on(*logs)
    assert MAX_EXCERPT * 0.9 < len(text) <= MAX_EXCERPT
    assert "\r" not in text
    assert without_secrets(Excerpt.parse(text)).text == text


@pytest.mark.parametrize("filler", ["", FILLER], ids=["short", "long"])
def test_a_named_secret_is_removed_where_an_error_repeats_it(filler):
    log = f"db_password=Xy7kLm\n{filler}a\nb\nc\nValueError: Xy7kLm is not accepted by Conv2D"
    text, quotes = passed_on(LogFile(log))
    assert "Xy7kLm" not in text
    assert quotes == ["ValueError: <secret> is not accepted by Conv2D"]


@pytest.mark.parametrize("table", ["tokens = {{\n{}}}", "tokens:\n{}"])
def test_a_tall_table_of_secrets_is_redacted_in_a_long_log(table):
    members = "".join(f'  "site{number}": "hushed",\n' for number in range(9))
    text, _quotes = passed_on(LogFile(f"{FILLER}{table.format(members)}\n{ERROR}"))
    assert "site8" in text
    assert "hushed" not in text
