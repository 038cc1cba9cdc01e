import json
from urllib.parse import urlencode

import pytest
from django.core.exceptions import RequestDataTooBig
from hypothesis import given
from hypothesis import strategies as st

from kb.operations.body_limits import BodyMeter, TooManyValuesError, _JsonMeter

JSON, FORM = "application/json", "application/x-www-form-urlencoded"
MATCH, CASES = "/api/v1/match/", "/api/v1/cases/"
LIMIT = 2**20


@pytest.fixture(autouse=True)
def _small_limit(settings):
    settings.FAULTBOOK_MAX_LOG_BYTES = LIMIT


def receive(path, kind, body):
    """The refusal's type, or None."""
    meter = BodyMeter(path, kind)
    try:
        for start in range(0, len(body), 50_001):
            meter.add(body[start : start + 50_001].encode())
    except RequestDataTooBig as refusal:
        return type(refusal)
    return None


@pytest.mark.parametrize("unit", ["x", "\n", "\\", '"', "\\u0", "%", "中", "😀", '[{"a",'])
@pytest.mark.parametrize(
    ("kind", "encode"), [(JSON, json.dumps), (FORM, json.dumps), (FORM, urlencode)]
)
def test_however_it_is_escaped_a_log_at_the_limit_passes_and_a_far_larger_one_does_not(
    unit, kind, encode
):
    log = unit * (LIMIT // len(unit.encode()))

    assert receive(MATCH, kind, encode({"log": log})) is None
    assert receive(MATCH, kind, encode({"log": log * 3})) is RequestDataTooBig


@pytest.mark.parametrize("value", ["[]", "{}", "0", '""'])
@pytest.mark.parametrize(
    ("path", "kind", "start"),
    [
        (MATCH, JSON, "["),
        (MATCH, "*/*", "["),
        (MATCH, FORM, '{"log": "\\\\", "limit": ['),
        (MATCH, "", '{"log": ['),
        (CASES, FORM, " ["),
    ],
)
def test_json_of_many_tiny_values_is_refused_under_any_label(path, kind, start, value):
    assert receive(path, kind, start + f"{value}," * 150_000) is TooManyValuesError


@pytest.mark.parametrize("line", ['{"log":"a","stream":"stderr"}\n', "[1, 2] loss, lr\n"])
def test_a_bare_log_that_looks_like_json_is_no_json(line):
    assert receive(MATCH, FORM, line * 60_000) is None


@given(st.text('\\",[{u0\n中'), st.integers(1, 9))
def test_strings_are_told_from_structure_wherever_the_pieces_end(log, step):
    body, meter = json.dumps({"log": log, "limit": [1, 2]}).encode(), _JsonMeter()

    for start in range(0, len(body), step):
        meter.add(body[start : start + step])

    assert meter._values == 4
