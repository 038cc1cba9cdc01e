import pytest
from django.utils import translation

from kb.intake import LogFile
from kb.matching import match_log
from kb.matching.wording import describe_hint
from kb.models import Case, CaseDigest, MatchKey
from kb.models.upkeep import rebuild_outdated

LOCKED = "OSError: the widget store is locked by another job"
STALE = "ValueError: the gadget table is stale"
FALLBACK = "[W a.cpp:51] Warning: The operator 'aten::isin' will fall back to run on the CPU."
NOISE = "[ERROR] TBE Subprocess[task_distribute] cannot reach its cache server"


@pytest.fixture
def cases(make_case):
    make_case(
        slug="locked", signature={"all": ["widget store is locked"]}, fixed_in={"cann": "8.1.RC1"}
    )
    make_case("The gadget table is stale", slug="stale", logs=[STALE])
    make_case(slug="fallback", kind="harmless", signature={"all": ["fall back to run on the CPU"]})
    make_case(slug="noise", kind="harmless", signature={"all": ["cannot reach its cache server"]})


def slugs(matches):
    return [match.case.slug for match in matches]


def causes(answer):
    return [error.text for error in answer.signature.errors if error.role == "cause"]


@pytest.mark.parametrize("order", [["locked", "stale"], ["stale", "locked"]])
def test_each_failure_of_a_log_has_its_case_and_the_first_leads(cases, order):
    lines = [{"locked": LOCKED, "stale": STALE}[slug] for slug in order]

    answer = match_log("\n".join(lines))

    assert slugs(answer.matches) == order
    assert {match.confidence for match in answer.matches} == {"sure"}
    assert causes(answer) == lines


@pytest.mark.parametrize("line", [FALLBACK, NOISE])
def test_a_harmless_line_is_the_match_where_nothing_is_worse(cases, line):
    answer = match_log(f"Why do I get this error?\n{line}")

    assert (answer.verdict, answer.matches[0].case.kind) == ("match", "harmless")
    assert (answer.notices, causes(answer)) == ((), [])


@pytest.mark.parametrize(
    "crash",
    [
        "KeyError: 'rope'",
        "Killed",
        "ERROR 06-13 06:59:07 [engine.py:448] 'layers.0.q_proj.weight'",
        "Segmentation fault (core dumped)",
        "Traceback (most recent call last):",
    ],
)
def test_a_harmless_line_is_never_the_answer_to_a_crash(cases, crash):
    answer = match_log(f"{FALLBACK}\n{NOISE}\n{crash}")

    assert answer.verdict == "none"
    assert sorted(slugs(answer.notices)) == ["fallback", "noise"]
    assert NOISE not in causes(answer)


def test_a_harmless_error_does_not_become_the_fingerprint_of_a_crash(cases):
    def fingerprint(log):
        return match_log(log).signature.fingerprint

    assert fingerprint(f"{NOISE}\nKeyError: 'rope'") == fingerprint("KeyError: 'rope'")


def test_a_log_with_no_case_still_has_its_cause(cases):
    answer = match_log("[rank2]: KeyError: 'rope'\n[rank0]: KeyError: 'rope'")

    assert (answer.verdict, answer.signature.cause.count) == ("none", 2)
    assert answer.signature.first_rank is None  # all failed alike


def test_the_file_that_failed_first_leads(cases):
    late = LogFile(f"[rank0]: 2026-03-02 10:13:00 {STALE}", "rank0.log")
    early = LogFile(f"ok\n[rank5]: 2026-03-02 10:11:00 {LOCKED}", "rank5.log")

    answer = match_log([late, early])

    assert slugs(answer.matches) == ["locked", "stale"]
    assert (answer.matches[0].evidence[0].file, answer.matches[0].evidence[0].line) == (
        "rank5.log",
        2,
    )
    assert answer.signature.first_rank == 5


def test_whether_a_case_applies_is_said_in_words_and_never_hides_it(cases):
    (old,) = match_log(f"CANN 8.0.RC2\n{LOCKED}").matches
    (new,) = match_log(f"CANN 8.0.RC2\n{LOCKED}", environment={"cann": "8.2.RC1"}).matches

    assert (old.applies, old.applies_reason) == ("yes", "fixed in CANN 8.1.RC1; you have 8.0.RC2")
    assert (new.applies, new.confidence) == ("no", "sure")
    with translation.override("zh-hans"):
        assert old.applies_reason == "已在 CANN 8.1.RC1 中修复；你的版本是 8.0.RC2"


def test_versions_order_cases_that_are_otherwise_equal(make_case):
    for slug, family in (("a", "310p"), ("b", "a2")):
        make_case(
            slug=slug, signature={"all": ["store is locked"]}, affects={"chip_family": family}
        )

    assert slugs(match_log(LOCKED, environment={"chip": "910B3"}).matches) == ["b", "a"]


def test_an_unlisted_combination_gets_a_hint_that_names_the_listed_one(db):
    hints = match_log(LOCKED, environment={"torch": "2.1.0", "torch_npu": "2.5.1"}).hints

    assert "torch_npu 2.5.1 with" in describe_hint(hints[0])


def test_matching_follows_edits_states_and_deletions(cases):
    case = Case.objects.get(slug="locked")
    for state, verdict in (("draft", "none"), ("published", "match"), ("archived", "none")):
        case.state = state
        case.save()
        assert match_log(LOCKED).verdict == verdict
    assert match_log(LOCKED, trial=case).verdict == "match"

    Case.objects.filter(slug="stale").delete()

    assert match_log(STALE).verdict == "none"


def test_derived_data_of_another_extractor_is_rebuilt_and_the_case_left_alone(cases):
    CaseDigest.objects.update(version="0.0", profile="in another format")
    assert match_log(LOCKED).verdict == "none"
    MatchKey.objects.all().delete()

    assert (rebuild_outdated(), rebuild_outdated()) == (4, 0)
    assert match_log(LOCKED).matches[0].case.revision == 1


def test_a_relayed_code_is_a_further_failure_only_once_the_first_is_known(make_case):
    relayed = "RuntimeError: NPU function error: AclrtSynchronizeStream, error code is 107027"
    make_case("A stream is synchronised during capture (107027)", slug="capture", logs=[relayed])
    assert match_log(f"{STALE}\n{relayed}").verdict == "possible"

    make_case("The gadget table is stale", slug="stale", logs=[STALE])

    matches = match_log(f"{STALE}\n{relayed}").matches
    assert [(each.case.slug, each.confidence) for each in matches] == [
        ("stale", "sure"),
        ("capture", "sure"),
    ]
