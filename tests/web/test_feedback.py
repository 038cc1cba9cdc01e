import pytest
from django.test import Client

from kb.models import DailyUsage, Feedback, InboxEntry, SentLog
from tests.web.logs import LOG, SECRET, UNKNOWN, fields_of, page_of, text_of

pytestmark = pytest.mark.django_db


def vote(client, outcome, **changes):
    page = page_of(client.post("/", {"log": LOG}))
    form = fields_of(page.select_one("#follow-up")) | {"outcome": outcome} | changes
    return client.post(page.select_one(".feedback button")["formaction"], form)


def test_the_case_page_counts_each_reader_once_by_their_versions(client, widget):
    for reader in (client, client, Client()):
        vote(reader, "fixed")
    vote(Client(), "fixed", **{"version.cann": "8.0.RC3"})
    vote(Client(), "not_fixed")
    shown = page_of(client.get(widget.get_absolute_url())).select(".facts dd:has(.count)")
    assert [text_of(each) for each in shown] == [
        "CANN 8.0.RC2, PyTorch 2.1.0 ×2",
        "CANN 8.0.RC3, PyTorch 2.1.0 ×1",
    ]


def test_a_reader_can_change_their_mind(client, widget):
    vote(client, "fixed")
    vote(client, "not_my_problem")
    assert Feedback.objects.get().outcome == "not_my_problem"


def test_a_vote_on_a_shared_page_has_only_the_versions_that_its_reader_stated(
    client, paste, widget
):
    link = client.post("/result/share/", fields_of(paste(LOG).select_one("#share form"))).url
    colleague, address = Client(), "/result/feedback/libwidget-missing/"
    page = page_of(colleague.get(link))
    reply = colleague.post(address, fields_of(page.select_one("#follow-up")) | {"outcome": "fixed"})
    assert "with no versions" in reply.text
    assert Feedback.objects.get().environment == {}

    typed = fields_of(page.select_one(".version-fields")) | {"version.cann": "8.0.RC3"}
    page = page_of(colleague.post("/result/", typed))
    reply = colleague.post(address, fields_of(page.select_one("#follow-up")) | {"outcome": "fixed"})
    assert "lists your versions" in reply.text
    assert Feedback.objects.get().environment == {"cann": "8.0.RC3"}


def test_a_forgotten_note_joins_the_log_that_was_sent(client, paste):
    form = fields_of(paste(UNKNOWN).select_one("#send form"))
    for note in ("", "on 8 cards", ""):
        client.post("/result/send/", form | {"note": note})
    assert SentLog.objects.get().note == "on 8 cards"


def test_an_unknown_answer_or_case_is_refused(client, widget):
    assert vote(client, "maybe").status_code == 400
    form = {"excerpt": LOG, "outcome": "fixed"}
    assert client.post("/result/feedback/gone/", form).status_code == 404
    assert not Feedback.objects.exists()


def test_the_curators_get_the_redacted_excerpt_the_versions_and_the_note(client, paste):
    client.post(
        "/result/send/", fields_of(paste(UNKNOWN).select_one("#send form")) | {"note": "on 8 cards"}
    )
    sent = SentLog.objects.get()
    assert (sent.note, sent.environment) == ("on 8 cards", {"firmware": "7.1.0.5.220"})
    assert "flux dispatcher" in sent.excerpt
    assert SECRET not in sent.excerpt


def test_a_note_that_is_too_long_is_refused_and_kept(client):
    response = client.post("/result/send/", {"excerpt": UNKNOWN, "note": "n" * 2001})
    assert response.status_code == 400
    assert fields_of(page_of(response).select_one("#send form"))["note"] == "n" * 2001


def test_a_paste_is_counted_once_and_examples_and_searches_are_not(client, paste):
    client.post("/result/", fields_of(paste(UNKNOWN).select_one("#follow-up")))
    client.get("/?example=training")
    client.post("/", {"log": "a few words"})
    assert InboxEntry.objects.get().count == DailyUsage.objects.get().none == 1
