import pytest

from kb.matching import match_log
from kb.matching.trial import examples_taken, publication_problems
from kb.models import Case
from kb.signatures.proposal import propose_criteria

LOCKED = "OSError: store {} on 192.0.2.{} is locked by job {}, error code is 507099"


def unsaved(logs=(), **signature):
    return Case(title="A case", signature=signature, logs=[{"text": text} for text in logs])


@pytest.mark.parametrize(
    ("case", "problem"),
    [
        (unsaved(["OSError: locked"], all=["gadget is stale"]), "misses its own example 1"),
        (unsaved(["OSError: store locked"], all=["store"], none=["locked"]), "rules out"),
        (unsaved(all=["ERR99999 UNKNOWN application exception", "Inner Error"]), "wrappers"),
        (unsaved(all=["error code is 507035"]), "wrappers"),
        (unsaved(all=["RuntimeError"]), "wrappers"),
        (unsaved(any=["store is locked", "ChildFailedError"]), "wrappers"),
    ],
)
def test_a_signature_that_cannot_work_is_explained(case, problem):
    (sentence,) = publication_problems(case)

    assert problem in sentence


@pytest.mark.parametrize(
    "phrases",
    [
        ["Inner Error", "k-axis"],
        ["failed (exitcode: -9)"],
        ["RayChannelTimeoutError"],
        ["校验失败"],
    ],
)
def test_one_telling_phrase_is_enough(phrases):
    assert publication_problems(unsaved(all=phrases)) == []


def test_a_trial_shows_whose_examples_it_would_take(make_case):
    taken = make_case("Locked", logs=[LOCKED.format(1, 1, 1)])
    make_case("Stale", logs=["ValueError: the gadget table is stale"])

    assert examples_taken(unsaved(all=["is locked by job"])) == [taken]


def test_a_proposed_signature_fits_another_reporter_and_no_look_alike(db):
    case = unsaved(**propose_criteria(f"[rank0]: {LOCKED.format(3, 1, 4242)}\nChildFailedError:"))

    assert match_log(LOCKED.format(9, 200, 7), trial=case).verdict == "match"
    assert (
        match_log(LOCKED.format(3, 1, 4).replace("507099", "507098"), trial=case).verdict == "none"
    )
