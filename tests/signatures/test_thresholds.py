"""What goes wrong without each threshold that the corpus does not notice."""

import itertools
import string

import pytest

from kb.signatures import extract_signature

NAMES = ["".join(each) for each in itertools.product(string.ascii_lowercase, repeat=3)]


def cause_of(*lines):
    return extract_signature("\n".join(lines)).cause.text


@pytest.mark.parametrize(("steps", "cause"), [(20, "bad tile size"), (300, "ValueError: no rows")])
def test_an_error_long_before_an_exception_did_not_lead_to_it(steps, cause):
    assert cause_of("ERROR bad tile size", *["step"] * steps, "ValueError: no rows") == cause


@pytest.mark.parametrize(("steps", "start"), [(2, "EI0004"), (20, "RuntimeError")])
def test_a_report_far_below_an_exception_is_not_its_cause(steps, start):
    report = ["- Ascend Error Message:", "EI0004: The ranktable is invalid."]

    cause = cause_of("RuntimeError: Graph 3 was not loaded.", *["step"] * steps, *report)

    assert cause.startswith(start)


@pytest.mark.parametrize(("steps", "kinds"), [(1, 2), (20, 1)])
def test_only_a_nearby_frame_tells_two_crashes_apart(steps, kinds):
    logs = ["Segmentation fault\n" + "step\n" * steps + f"frame #0: {f}()" for f in ("add", "mul")]

    assert len({extract_signature(log).fingerprint for log in logs}) == kinds


def test_short_lines_of_one_length_are_not_taken_for_wrapped():
    assert cause_of("reading the tiles", "error: bad stride", "giving up") == "error: bad stride"


def test_each_of_a_small_family_is_read_beside_a_flood():
    flood = [f"ERROR request {name} failed for tenant {name}x" for name in NAMES[:500]]
    family = [f"ERROR the request lacks its {name}_id" for name in NAMES[:20]]
    log = "\n".join([*flood[:250], *family, "ERROR the request lacks its 507035", *flood[250:]])

    assert extract_signature(log).codes == ("507035",)
