"""One question, in the box, on the search page, in the API and in chat."""

import pytest
from django.test import Client

from kb.chat.lookup import look_up
from kb.diagnosis import Question, diagnose


@pytest.fixture
def cases(make_case):
    make_case("Out of memory", slug="general")
    make_case("Out of memory", slug="vllm", component="vllm_ascend", sources=["https://a.example"])
    make_case("Out of memory", slug="mindie", component="mindie", sources=["https://a.example"])
    make_case("The gearbox stops with 507035", slug="gearbox")
    make_case("An exception with 507035", slug="exception")


def listed(response):
    return [hit.case.slug for hit in response.context["hits"]]


@pytest.mark.parametrize(
    "question",
    [
        "显存爆了 有人遇到过吗",
        "Hey, my job failed (out of memory), any idea?",
        "hi all\nit fails, out of memory\nthanks",
        "my gearbox gives 507035",
    ],
)
def test_a_sentence_gets_the_same_cases_everywhere(cases, client, question):
    in_search = listed(client.get("/search/", {"q": question}))
    assert in_search
    assert listed(client.post("/", {"log": question}, follow=True)) == in_search
    rows = client.get("/api/v1/search/", {"q": question}).json()["results"]
    assert [row["slug"] for row in rows] == in_search
    assert [case.slug for case in diagnose(Question(question), route=True).nearby] == in_search
    assert f"/{in_search[0]}/" in look_up(question).reply


def test_a_weak_match_says_so(cases, client):
    for question, is_weak in (("gearbox stops", False), ("gearbox stops zebra lantern", True)):
        assert ("No case fits well" in client.get("/search/", {"q": question}).text) == is_weak
        assert client.get("/api/v1/search/", {"q": question}).json()["weak"] == is_weak
        assert diagnose(Question(question), route=True).is_weak == is_weak


def test_chatter_is_told_that_it_asks_nothing(cases, client):
    for text in ("[图片]", "Same error here", "Thanks!"):
        assert diagnose(Question(text), route=True).is_chatter
        assert "nothing to search for" in client.post("/", {"log": text}, follow=True).text


def test_cases_that_fit_alike_are_told_apart_by_one_question(cases):
    client = Client()
    asked = client.get("/api/v1/search/", {"q": "显存爆了", "page_size": 1}).json()["clarification"]
    assert asked == {
        "text": "Which framework or tool are you using?",
        "choices": [
            {"key": "framework:vllm", "label": "vLLM", "cases": ["vllm", "general"]},
            {"key": "framework:mindie", "label": "MindIE", "cases": ["mindie", "general"]},
            {"key": "framework:", "label": "Something else", "cases": ["general"]},
        ],
    }
    assert "choice=framework%3Amindie" in client.get("/search/", {"q": "显存爆了"}).text
    for choice, slugs in (("framework:mindie", "mindie general"), ("x", "general vllm mindie")):
        assert listed(client.get("/search/", {"q": "显存爆了", "choice": choice})) == slugs.split()


def test_what_the_asker_has_said_is_not_asked(cases):
    assert diagnose(Question("mindie 显存爆了"), route=True).clarification is None


@pytest.mark.parametrize(
    ("field", "values", "question"),
    [
        ("title", ["Walrus on a 310P", "Walrus on a 910B"], "Which chip is it?"),
        ("symptom", ["Seen at startup.", "Seen after a while."], "When does it happen?"),
    ],
)
def test_the_question_is_the_one_in_which_the_cases_differ(make_case, field, values, question):
    for number, value in enumerate(values):
        make_case(**{"title": "Walrus", field: value}, slug=f"case-{number}", component="mindie")
    clarification = diagnose(Question("walrus"), route=True).clarification
    assert clarification.text == question
    assert [len(choice.cases) for choice in clarification.choices] == [1, 1]
