import itertools
import string

import pytest

from kb.matching import match_log
from kb.signatures import extract_signature, lines

FAILURE = "ImportError: libwidget.so: cannot open shared object file: No such file or directory"
NAMES = ["".join(each) for each in itertools.product(string.ascii_lowercase, repeat=3)][:3000]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(lines, "BLOCK_SIZE", 20_000)


def test_repeats_are_counted_across_blocks():
    text = "".join(f"[rank{n % 4}]: step {n}\n[rank{n % 4}]: {FAILURE}\n" for n in range(1000))

    cause = extract_signature(text).cause

    assert (cause.line, cause.count, cause.ranks) == (2, 1000, (0, 1, 2, 3))


@pytest.mark.parametrize("offset", [0, 1960, 2380, 19_560, 19_960, 50_000])
@pytest.mark.parametrize("signature", [{}, {"all": ["libwidget.so: cannot open * file"]}])
def test_a_failure_is_found_anywhere_in_an_unbroken_line(make_case, offset, signature):
    make_case("libwidget.so is missing", logs=[FAILURE], signature=signature)
    filler = "word " * 10_000

    answer = match_log(f"{filler[:offset]}{FAILURE} {filler}")

    assert answer.verdict == "match"
    assert "libwidget.so" in answer.matches[0].evidence[0].text
    assert len(answer.matches[0].evidence[0].text) <= 400


@pytest.mark.parametrize("signature", [{}, {"all": ["libwidget.so: cannot open"]}])
def test_a_failure_is_found_among_errors_that_differ_only_in_the_name(make_case, signature):
    make_case("libwidget.so is missing", logs=[FAILURE], signature=signature)
    others = [FAILURE.replace("widget", name) for name in NAMES]

    answer = match_log("\n".join([*others[:1500], FAILURE, *others[1500:]]))

    assert answer.verdict == "match"
    assert answer.matches[0].evidence[0].line == 1501


def test_an_exception_stands_out_from_thousands_of_distinct_errors():
    others = [f"ERROR request {name} failed for tenant {name}x" for name in NAMES]

    signature = extract_signature("\n".join([*others[:1500], FAILURE, *others[1500:]]))

    assert (signature.cause.line, signature.cause.text) == (1501, FAILURE)
    assert len(signature.errors) <= 41


def test_labelled_ranks_lines_as_wide_as_a_terminal_are_not_taken_for_one():
    lines = [f"{rank:3}: RuntimeError: the peer timed out".ljust(80, "t") for rank in range(10, 40)]

    assert extract_signature("\n".join(lines)).errors[0].count == 30
