import re

import pytest

from kb.packs import activate, active_packs, rules_digest, shipped_packs
from kb.signatures import extract_signature
from kb.signatures.explaining import rules_on_line
from kb.signatures.next_steps import next_steps
from kb.signatures.rules import embeddable
from kb.signatures.terms import read_terms
from tests.packs.making import pack_with, rule

EXAMPLE = r"""
- name: example-step-failed
  pattern: 'example could not finish step \w+'
  samples: ["ERROR example could not finish step pack"]
"""
FAILED = "example could not finish step pack"


@pytest.fixture
def use():
    before = active_packs()
    yield lambda **files: activate([*shipped_packs(), pack_with(**files)])
    activate(before)


def roles(text):
    return [(error.role, error.text) for error in extract_signature(text).errors]


def test_a_wrapper_takes_effect_in_a_running_process(use):
    log = f"ERROR {FAILED}\nERROR the ledger has a hole"
    assert roles(log)[0] == ("cause", FAILED)

    use(wrappers=EXAMPLE)

    assert roles(log) == [("cause", "the ledger has a hole"), ("wrapper", FAILED)]


@pytest.mark.parametrize(
    ("line", "role"),
    [
        (f"ERROR {FAILED}", "wrapper"),
        (f"[rank3]: acme.StepError: {FAILED} after 3 tries. See the log above.", "wrapper"),
        (f"ERROR acme: {FAILED}: exit code 1", "wrapper"),
        (f"ERROR {FAILED}: the ledger has a hole", "cause"),
        (f"ERROR {FAILED} because libledger.so is missing", "cause"),
        (f"ERROR libledger.so is missing, so {FAILED}", "cause"),
    ],
)
def test_a_reason_beside_a_wrapper_still_counts(use, line, role):
    use(wrappers=EXAMPLE)

    assert [each for each, _ in roles(line)] == [role]


def test_a_wrappers_pattern_may_begin_in_the_prefix(use):
    use(wrappers=[rule(r"\[acme\] job \d+ failed")])

    assert roles("[acme] job 7 failed") == [("wrapper", "job 7 failed")]


def test_a_relay_is_the_cause_only_when_nothing_else_is(use):
    use(relays=[rule(r"kernel \w+ gave up")])

    assert roles("ERROR kernel Add gave up")[0][0] == "cause"
    assert roles("ERROR kernel Add gave up\nERROR bad tile size")[0] == ("cause", "bad tile size")


def test_a_format_is_taught_by_a_prefix_a_level_and_a_rank(use):
    use(
        prefixes=[rule(r"(?i)^(?P<mark>[@~])(\w+)/task(\d+)(?P=mark)")],
        prefix_marks=[rule("SEVERE", means="error", cues=["SEVERE"])],
        ranks=[rule(r"/task(\d+)")],
    )

    cause = extract_signature("10:00 fine\n[main] @SEVERE/TASK0/@\n@SEVERE/task12@ a hole").cause

    assert (cause.text, cause.ranks) == ("a hole", (12,))


def test_codes_and_spellings_are_not_remembered_from_other_packs(use):
    assert read_terms("fp8")[0][0].stem == "fp8"

    use(
        codes_in_logs=[rule(r"(?i)acme-(\d)(\d)\2", family="acme-")],
        spellings=[rule("fp8", word="float8")],
    )

    assert read_terms("fp8")[0][0].stem == "float8"
    assert extract_signature("ERROR ACME-122, drvErr=87, 507035").codes == (
        "acme-1",
        "drv-87",
        "507035",
    )


def test_odd_patterns_leave_the_other_rules_as_they_were(use):
    log = (
        "(Worker_TP1 pid=42) [rank3]: 报错 ValueError: first (507035) RuntimeError: drvErr=87\n"
        + "x " * 400
        + '[ERROR] bad tile  File "a.py", line 3, in f'
    )
    before = extract_signature(log)
    odd = [
        rule(r"(?i)^(zq)(?P<n>x)\1(?P=n)$"),
        rule(r"(?P<n>qz)+\1|\Azz(q)?(?(2)a|b)", name="other"),
        rule("(?x) zq [ ] zq  # a comment (with [ brackets", name="verbose"),
    ]
    kinds = """wrappers relays prefixes record_starts message_starts frames advice raised ranks masks
        instances codes_in_logs code_numbers umbrella_codes headings trailers"""

    use(**dict.fromkeys(kinds.split(), odd))

    assert extract_signature(log) == before
    assert len(before.errors) == 3


@pytest.mark.parametrize(
    ("pattern", "taken", "refused"),
    [
        (r"(?i)ab", "AB", "ba"),
        (r"^(a)(b)\2", "abb", "aba"),
        (r"(?P<q>['\"])x(?P=q)", "'x'", "'x\""),
        (r"[(^\]]\(\^\\1", "^(^\\1", "a(^\\1"),
        (r"(<)?a(?(1)>|!)", "<a>", "<a!"),
    ],
)
def test_a_pattern_means_the_same_among_others(pattern, taken, refused):
    joined = re.compile(f"(-)(?:{embeddable(pattern)}|{embeddable(pattern)})z")

    assert joined.fullmatch(f"-{taken}z")
    assert not joined.fullmatch(f"-{refused}z")
    assert not joined.fullmatch(f"-{taken}Z")


def test_the_digest_follows_only_rules_on_which_stored_data_rests(use):
    shipped = rules_digest()

    use(next_steps=[{"name": "ask", "advice": "Ask.", "samples": ["x"]}])
    assert rules_digest() == shipped
    use(wrappers=EXAMPLE)
    assert rules_digest() != shipped


def test_the_rules_that_took_a_line_are_named():
    hits = rules_on_line("(Worker_TP1 pid=42) EZ9999: Inner Error![FUNC:Init][FILE:a.cc]")

    assert {
        ("prefixes", "process-name", "pytorch", "(Worker_TP1 pid=42)"),
        ("masks", "error-stack-place", "ascend", "[FUNC:Init]"),
        ("codes_in_logs", "cann-error", "ascend", "EZ9999"),
        ("wrappers", "inner-error", "ascend", "inner error"),
    } <= set(hits)
    assert rules_on_line("Loading the model") == []


def test_next_steps_come_in_order_and_in_the_readers_language(use):
    use(next_steps=[{"name": "ask", "when": "ACL", "advice": {"en": "Ask."}, "samples": ["acl"]}])

    steps = next_steps("RuntimeError: ACL stream synchronize failed", "zh-hans", ["no_culprit"])

    names = "run-blocking ask collect-plog collect-versions paste-whole-output"
    assert [step.name for step in steps] == names.split()
    assert steps[0].advice.startswith("算子是异步执行的")
    assert (steps[0].commands, steps[1].advice) == ("export ASCEND_LAUNCH_BLOCKING=1", "Ask.")
