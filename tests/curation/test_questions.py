"""Questions in words that found no good case."""

import pytest
from django.test import Client

from kb.chat.lookup import look_up
from kb.curation.closing import review_inbox
from kb.models import Case, InboxEntry

pytestmark = pytest.mark.django_db

QUESTION = "my zeppelin leaks helium, any idea?"


def counts():
    return dict(InboxEntry.objects.values_list("cause", "count"))


def test_a_question_counts_once_wherever_it_is_asked():
    Client().post("/", {"log": QUESTION}, follow=True)
    assert counts() == {QUESTION: 1}
    Client().get("/search/", {"q": "helium leak zeppelin"})
    Client().get("/api/v1/search/", {"q": QUESTION})
    look_up(QUESTION)
    assert counts() == {QUESTION: 4}
    assert InboxEntry.objects.get().is_question


def test_reloads_pages_filters_crawlers_chatter_and_answers_are_not_counted(client, make_case):
    make_case("Walrus")
    client.get("/search/", {"q": QUESTION})
    client.get("/search/", {"q": QUESTION})
    for path in ("/search/", "/api/v1/search/"):
        Client().get(path, {"q": QUESTION, "page": 2})
        Client().get(path, {"q": QUESTION, "tag": "gas"})
        Client().head(path, {"q": QUESTION})
        Client().get(path, {"q": QUESTION}, headers={"User-Agent": "Googlebot/2.1"})
        for text in ("thanks", "[图片]", "walrus"):
            Client().get(path, {"q": text})
            look_up(text)
    assert counts() == {QUESTION: 1}


def test_a_question_is_redacted_and_follows_the_setting_for_misses(client, settings):
    client.get("/search/", {"q": "@ada zeppelin at 10.2.3.4 refuses password=hunter2"})
    (stored,) = counts()
    assert "zeppelin" in stored
    assert not any(each in stored for each in ("ada", "10.2.3.4", "hunter2"))
    assert "goes to the curators" in client.get("/").text

    settings.FAULTBOOK_COUNT_MISSES = False
    assert "goes to the curators" not in client.get("/search/", {"q": QUESTION}).text
    look_up(QUESTION)
    assert list(counts()) == [stored]


def test_a_question_is_closed_while_a_case_answers_it(make_case):
    look_up(QUESTION)
    make_case("Walrus")
    assert not review_inbox().answered
    case = make_case("A zeppelin leaks helium")
    assert len(review_inbox().answered) == 1
    assert InboxEntry.objects.get().case == case
    case.delete()
    assert len(review_inbox().reopened) == 1


def test_attaching_a_question_makes_it_a_phrasing_and_answers_it(curator, make_case):
    case = make_case("The airship sinks")
    look_up(QUESTION)
    entry = InboxEntry.objects.get()
    assert QUESTION in curator.client.get("/admin/kb/inboxentry/").text
    page = curator.client.get(f"/admin/kb/inboxentry/{entry.pk}/change/", {"q": "airship"})
    assert "Add the question to this case" in page.text
    for _click in range(2):
        curator.client.post(f"/admin/kb/inboxentry/{entry.pk}/handle/", {"case": case.pk})
    case.refresh_from_db()
    entry.refresh_from_db()
    assert (case.phrasings, case.logs, entry.status) == ([QUESTION], [], "answered")


def test_a_draft_from_a_question_has_no_example_log(curator):
    look_up(QUESTION)
    for _click in range(2):
        curator.client.post(
            f"/admin/kb/inboxentry/{InboxEntry.objects.get().pk}/handle/", {"_draft": ""}
        )
    draft = Case.objects.get()
    assert (draft.state, draft.phrasings, draft.logs) == ("draft", [QUESTION], [])
