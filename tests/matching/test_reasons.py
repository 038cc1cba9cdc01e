from datetime import timedelta

import pytest
from django.utils import timezone

from kb.intake import LogFile
from kb.matching import Evidence, Reason, describe_reason, match_log

ERROR = "OSError: the gear train cannot engage sprocket_a under heavy load"
VETOED = {"all": ["cannot engage sprocket_a"], "none": ["clutch * is open"]}
VETO = "clutch 2 is open"


def reasons(answer):
    return {each.case.slug: each.reasons[0] for each in (*answer.matches, *answer.rejected)}


def test_every_reason_has_its_own_sentence():
    assert len(set(map(describe_reason, Reason))) == len(Reason)


@pytest.mark.parametrize(
    ("signature", "log", "reason"),
    [
        (VETOED, ERROR, Reason.PHRASES_FOUND),
        ({"all": ["gear train cannot engage", "vNPU"]}, ERROR, Reason.PHRASE_MISSING),
        ({}, ERROR, Reason.DECIDING_LINE),
        ({}, ERROR.replace("sprocket_a", "sprocket_b"), Reason.TOO_UNLIKE),
        ({"none": ["clutch"]}, f"{VETO}\n{ERROR}", Reason.RULED_OUT),
    ],
)
def test_a_verdict_says_why(make_case, signature, log, reason):
    make_case("sprocket_a does not engage", slug="gear", logs=[ERROR], signature=signature)

    assert reasons(match_log(log)) == {"gear": reason}


def test_rivals_say_why_they_lost(make_case):
    other = ERROR.replace("sprocket_a", "sprocket_b")
    make_case(slug="exact", logs=[ERROR], signature=VETOED)
    make_case(slug="broad", logs=[other], signature={"all": ["gear train cannot engage"]})
    make_case("sprocket_a does not engage", slug="derived", logs=[ERROR])

    assert reasons(match_log(ERROR)) == {
        "exact": Reason.PHRASES_FOUND,
        "broad": Reason.TOO_BROAD,
        "derived": Reason.OUTRANKED,
    }
    assert reasons(match_log(ERROR, limit=1))["broad"] == Reason.PAST_LIMIT


def test_a_veto_shows_its_line_and_costs_a_query_only_when_asked(
    make_case, django_assert_num_queries
):
    case = make_case(signature=VETOED)
    answer = match_log([LogFile("fine", "a.log"), LogFile(f"start\n{VETO}\n{ERROR}", "b.log")])

    with django_assert_num_queries(1):
        (rejection,) = answer.rejected
        assert answer.ruled_out == (rejection,)
    assert (rejection.case, rejection.evidence) == (case, (Evidence(2, VETO, "b.log"),))


@pytest.mark.parametrize(
    ("phrase", "noise", "veto"),
    [
        ("clutch * is open", "is open: clutch {}\n", VETO),
        ("clutch is open", "     {}     print('clutch is open')\n", "clutch is open"),
        ("clutch status -9", "step {}: clutch status 9\n", "clutch status -9"),
        ("named 'clutch'", "{} named 'clutch.disc'\n", "named 'clutch'"),
    ],
)
def test_a_veto_is_found_after_thousands_of_near_misses(make_case, phrase, noise, veto):
    make_case(signature={**VETOED, "none": [phrase]})
    log = "".join(map(noise.format, range(2500))) + ERROR

    assert match_log(log).verdict == "match"
    assert match_log(f"{log}\n{veto}").verdict == "none"


def test_a_veto_with_gaps_is_found_anywhere_in_a_very_long_line(make_case):
    make_case(signature={**VETOED, "none": ["clutch * lever * is open"]})
    veto = f"clutch {'ab ' * 90}lever {'cd ' * 90}is open"

    for before in range(600, 900, 25):
        line = " ".join(f"{n:02x}"[-2:] for n in range(before)) + f" {veto} " + "ef " * 900
        assert match_log(f"{line}\n{ERROR}").verdict == "none", before


def test_a_broad_case_yields_however_many_other_failures_the_log_has(make_case):
    others = [f"OSError: axle_{n} of wheel_{n} on cart_{n} is bent" for n in range(8)]
    for line in others:
        make_case(line, signature={"all": [line]})
    make_case(
        slug="exact", logs=[f"{ERROR}\nOSError: chain_x slips"], signature={"all": ["chain_x"]}
    )
    make_case(slug="broad", logs=[ERROR], signature={"all": ["gear train"]})

    answer = match_log("\n".join([*others, ERROR, "OSError: chain_x slips"]), limit=20)

    assert reasons(answer)["broad"] == Reason.TOO_BROAD


def test_a_long_log_does_not_hide_the_case_that_ties(make_case):
    others = [f"OSError: axle_{n} of wheel_{n} on cart_{n} hits kerb_{n}" for n in range(7)]
    for line in others:
        make_case(line, logs=[line])
    for slug in ("one", "two"):
        make_case("sprocket_a does not engage", slug=slug, logs=[ERROR])

    for log in (ERROR, "\n".join([*others, ERROR])):
        found = reasons(match_log(log, limit=20))
        assert found["one"] == found["two"] == Reason.TIED


def test_an_excerpt_keeps_the_vetoes_of_the_whole_log(make_case):
    case = make_case(slug="gear", signature=VETOED)
    case.slug = "renamed"
    case.save()

    answer = match_log(ERROR, partial=True, ruled_out=["gear"], vetoes_checked_at=timezone.now())

    assert (answer.verdict, reasons(answer)) == ("none", {"renamed": Reason.RULED_OUT})


def test_an_excerpt_is_not_sure_of_vetoes_that_the_whole_log_never_met(make_case):
    case = make_case(slug="gear", signature=VETOED)
    make_case(slug="axle", signature={"all": ["axle_b is bent"]})

    def verdict(log, checked_at):
        answer = match_log(log, partial=True, vetoes_checked_at=checked_at)
        return answer.verdict, answer.matches[0].reasons[0]

    earlier = case.updated_at - timedelta(seconds=1)
    assert verdict(ERROR, timezone.now()) == ("match", Reason.PHRASES_FOUND)
    assert verdict(ERROR, earlier) == ("possible", Reason.VETOES_UNCHECKED)
    assert verdict(ERROR, None) == ("possible", Reason.VETOES_UNCHECKED)
    assert verdict("OSError: axle_b is bent", earlier) == ("match", Reason.PHRASES_FOUND)
