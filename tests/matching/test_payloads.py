import json

import pytest

from kb.matching import Reason, match_log
from tests.damage import DAMAGE

ERROR = "RuntimeError: the gear train cannot engage the upper sprocket"
TRACEBACK = f'Traceback (most recent call last):\n  File "a.py", line 3, in <module>\n{ERROR}\n'
ASKED = f"It doesn't start, and 'run.sh' says:\n{TRACEBACK}Why?"
BODY = json.dumps({"model": "m", "messages": [{"role": "user", "content": ASKED}]})
INFO = "INFO 03-02 10:11:12 [logger.py:43]"

QUOTING = [
    f"{INFO} Received request cmpl-1: prompt: 'Explain: {ERROR}', params: SamplingParams(n=1)",
    f"{INFO} Received request cmpl-1: prompt: {ASKED!r}, params: SamplingParams(n=1)",
    f"{INFO} Received request cmpl-1: prompt: {'Some words. ' * 600 + ASKED!r}, lora: None",
    f"{INFO} Received request cmpl-1: prompt: {ASKED!r}"[:-4],
    f"{INFO} prompt: what does this mean? {ERROR}",
    f"{INFO} request body: {json.dumps({'message': ERROR})}",
    f'{INFO} ticket 7 says "{ERROR}" and was filed',
    f"{INFO} 收到请求，用户输入：“这个报错怎么解决 {ERROR}”",
    f"2026-03-02 10:11:12,345 - gateway - DEBUG - POST /v1/chat/completions {BODY}",
    f"[DEBUG] sample[3] = {ASKED!r}",
    f'time="2026-03-02T10:11:12Z" level=info msg="served" query="{ERROR}"',
    json.dumps({"note": ERROR, "level": "info", "msg": "served"}),
    f"Prompt: 'Name an error', Generated text: {ERROR!r}",
]
SAYING = [
    f"{INFO} {ERROR}",
    f"{INFO} the gear train cannot engage the upper sprocket",
    f"{INFO} attempt 3 failed with '{ERROR}'",
    f"{INFO} worker ended, reason='{ERROR}'",
    f"{INFO} failed to read body: {ERROR}",
    f"{INFO} prompt: 'say hello to me', result: {ERROR}",
    json.dumps({"level": "info", "msg": ERROR}),
    f'ERROR 03-02 10:11:12 [client.py:9] response: {{"text": "{ERROR}"}}',
]


@pytest.fixture(params=["criteria", "example"])
def gear_case(request, make_case):
    criteria = {"all": ["cannot engage the upper sprocket"]} if request.param == "criteria" else {}
    return make_case("The gear train cannot engage the sprocket", logs=[ERROR], signature=criteria)


def test_an_error_that_is_only_quoted_did_not_happen(gear_case):
    for line in QUOTING:
        answer = match_log(f"{line}\n{INFO} Finished request cmpl-1.")

        assert (answer.verdict, answer.signature.cause) == ("none", None), line


def test_an_error_that_a_quiet_line_itself_reports_counts(gear_case):
    for line in SAYING:
        assert match_log(line).verdict == "match", line


def test_the_same_error_counts_when_it_then_happens(gear_case):
    for line in QUOTING:
        answer = match_log(f"{line}\n{TRACEBACK}")

        assert answer.verdict == "match", line
        assert answer.matches[0].evidence[0].line == answer.signature.cause.line == 4, line


def test_damage_neither_frees_a_quoted_error_nor_hides_a_real_one(gear_case):
    for name, damage in DAMAGE.items():
        assert match_log(damage(QUOTING[0])).verdict == "none", name
        assert match_log(damage(f"{QUOTING[0]}\n{TRACEBACK}")).verdict == "match", name


def test_the_answer_says_that_it_was_only_quoted(make_case):
    make_case(signature={"all": ["cannot engage the upper sprocket"]})

    (rejection,) = match_log(QUOTING[0]).rejected

    assert rejection.reasons == (Reason.ONLY_QUOTED,)


@pytest.mark.parametrize("criteria", [{"all": ["sprocket sprocket sprocket"]}, {}])
def test_a_case_whose_example_is_a_payload_rests_on_one(make_case, criteria):
    line = f"{INFO} Generated text: 'sprocket sprocket sprocket gear_train axle_pin'"
    make_case("The model repeats sprocket gear_train axle_pin", logs=[line], signature=criteria)

    assert match_log(line).verdict == "match"


def test_settings_in_a_quiet_line_still_tell_cases_apart(make_case):
    make_case(slug="int8", signature={"all": ["upper sprocket", "--quantization w8a8"]})
    make_case(slug="other", signature={"all": ["upper sprocket"], "none": ["w8a8"]})

    answer = match_log(f"{INFO} args='--tp 8 --quantization w8a8'\n{ERROR}")

    assert [(each.case.slug, each.confidence) for each in answer.matches] == [("int8", "sure")]
