"""Through `POST lookup/`, whose token carries what a bot would hold in memory."""

import time

import pytest
from django.core import signing
from django.db import OperationalError

from kb.diagnosis import Diagnosis
from kb.diagnosis.clarifying import Choice, Clarification
from kb.models import Feedback
from tests.api.samples import CASE, ERROR, LOG, UNKNOWN

PEER_ERROR = "RuntimeError: the sprocket table is corrupt in shard seven"


@pytest.fixture
def say(api, case):
    def say(text):
        found = api.send("post", "lookup/", {"text": text, "conversation": say.token}).json()
        say.token, say.last = found["conversation"], found
        return found["reply"]

    say.token = ""
    return say


@pytest.fixture
def sprockets(make_case):
    return [
        make_case(f"Sprocket {name}", resolution=f"Oil the {name}.", affects={"cann": affects})
        for name, affects in (("jam", "<8.0.RC1"), ("squeak", ">=8.0.RC1"))
    ]


def votes():
    return list(Feedback.objects.values_list("case__slug", "outcome", "environment"))


def test_a_version_rejudges_the_last_answer_and_goes_with_the_vote(say):
    assert "Fits your versions" in say(LOG)

    reply = say("I have CANN 8.2")
    assert reply.startswith("Going by CANN 8.2.\nKnown case")
    assert "Not for your versions" in reply
    assert (say.last["kind"], say.last["verdict"]) == ("follow_up", "match")

    assert "Fits your versions" in say("8.0.RC3")
    assert CASE["title"] in say("that fixed it")
    assert votes() == [(CASE["slug"], "fixed", {"cann": "8.0.RC3", "python": "3.10"})]


def test_a_vote_that_was_not_stored_is_not_acknowledged(say, monkeypatch):
    def fail(*_):
        raise OperationalError

    say(LOG)
    with monkeypatch.context() as patch:
        patch.setattr("kb.chat.continuing.record_feedback", fail)
        assert "is saved" not in say("that fixed it")

    assert "is saved" in say("that fixed it")


@pytest.mark.parametrize("text", ["that fixed it", "2"])
def test_with_no_answer_before_it_a_remark_finds_and_saves_nothing(say, text):
    assert "nothing was saved" in say(text)
    assert not votes()


def test_a_number_shows_its_case_and_a_vote_on_a_list_asks_for_one(say, sprockets):
    second = next(line for line in say("sprocket").split("\n") if line.startswith("2. "))
    chosen = next(each for each in sprockets if each.title in second)

    assert "no number 7" in say("7")
    assert "Which case" in say("that fixed it")
    assert not votes()
    say("2")
    assert votes() == [(chosen.slug, "fixed", {})]
    assert chosen.resolution in say("the second one")
    assert say.last["verdict"] == "possible"


@pytest.mark.parametrize("answer", ["2", "vllm"])
def test_a_question_is_answered_by_number_or_by_name(say, sprockets, monkeypatch, answer):
    choices = [
        Choice(name, name, [each]) for name, each in zip(("MindIE", "vLLM"), sprockets, strict=True)
    ]
    monkeypatch.setattr(Diagnosis, "nearby", sprockets)
    monkeypatch.setattr(Diagnosis, "clarification", Clarification("Which framework?", choices))

    reply = say("sprocket")

    assert "Which framework?\n1. MindIE: Sprocket jam" in reply
    assert "Oil the squeak." in say(answer)


def test_a_weak_match_says_so_and_gets_no_vote_unless_it_is_chosen(say, monkeypatch):
    monkeypatch.setattr(Diagnosis, "is_weak", True)

    assert say("toolkit environment").startswith("No case fits well")
    assert "Which case" in say("that fixed it")


def test_a_version_marks_the_listed_cases(say, sprockets):
    say("sprocket")

    reply = say("I have CANN 8.1")

    assert "Not for your versions: Sprocket jam" in reply
    assert "Fits your versions: Sprocket squeak" in reply


def test_the_language_lasts_and_small_talk_ends_nothing(say):
    say(f"求助\n{ERROR}")
    say("same error here")

    assert "先加载环境变量" in say("1")


def test_versions_given_first_apply_to_the_log_that_follows(say):
    say("I have CANN 8.2")

    assert "Not for your versions" in say(ERROR)


def test_a_second_log_is_read_with_the_first(say):
    say(f"starting\n{ERROR}")

    reply = say("Package    Version\nnumpy      1.26.0\nCANN version: 8.2.RC1\n")

    assert all(each in reply for each in (ERROR, "Not for your versions", "Read together"))


@pytest.mark.parametrize("order", [1, -1])
def test_two_ranks_logs_give_the_culprit_in_either_order(say, order):
    waiting = (
        "[rank0]: step 10 loss 2.1\n[rank0]: RuntimeError: [Rank 0] Watchdog caught collective "
        "operation timeout: WorkHCCL(SeqNum=11, OpType=ALLREDUCE) ran for 1800000 milliseconds "
        "before timing out."
    )
    first, second = [waiting, f"[rank3]: step 10 loss 2.1\n[rank3]: {ERROR}"][::order]
    say(first)

    reply = say(second)

    assert all(each in reply for each in ("Read together", CASE["title"], "ank 3"))


@pytest.mark.parametrize("padding", ["", "step 1 loss 2.0\n" * 3000], ids=["whole", "excerpt"])
def test_another_failure_never_gets_the_earlier_answer(say, padding):
    say(padding + LOG)
    reply = say(UNKNOWN)
    assert (say.last["verdict"], UNKNOWN in reply) == ("none", True)

    assert PEER_ERROR in say(PEER_ERROR)
    assert CASE["title"] in say(padding + LOG)
    assert say.last["verdict"] == "match"


def test_a_new_question_starts_afresh(say, sprockets):
    say(LOG)
    say("I have CANN 8.2")
    say("sprocket jam")
    say("1")
    say("that fixed it")
    assert votes() == [("sprocket-jam", "fixed", {})]

    say(LOG)
    say("how do I feed the zeppelin?")
    assert "nothing was saved" in say("that fixed it")

    say(LOG)
    assert CASE["title"] not in say("new question: CANN version: 8.2.RC1\nall quiet\nstep 2")


def test_a_token_holds_no_secret_and_runs_out(say, monkeypatch):
    say(f"export DB_PASSWORD=hunter2hunter2\n{LOG}")
    kept = str(signing.loads(say.token, salt="kb.chat.conversation"))
    assert (ERROR in kept, "hunter2" in kept) == (True, False)

    later = time.time() + 3601
    monkeypatch.setattr(signing.time, "time", lambda: later)
    assert "nothing was saved" in say("that fixed it")


@pytest.mark.parametrize("token", ["made:up:token", 7, "\ud800:a", ["a"]], ids=range(4))
def test_a_token_that_the_portal_did_not_give_is_refused(api, case, token):
    response = api.send("post", "lookup/", {"text": "2", "conversation": token})

    assert list(response.json()["fields"]) == ["conversation"]
