from datetime import timedelta
from unittest import mock

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from kb.curation.background_writes import background_writes
from kb.models import SharedResult
from tests.web.logs import LOG, SECRET, UNKNOWN, fields_of, page_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def share(client, paste):
    def post(log=LOG, **changes):
        form = paste(log).select_one("#share form")
        return client.post(form["action"], fields_of(form) | changes)

    return post


def test_a_paste_is_not_stored(paste, widget):
    with CaptureQueriesContext(connection) as queries:
        paste(f"my private remark\n{UNKNOWN}")
    assert queries
    assert not [each for each in queries if "private remark" in each["sql"]]


def test_the_page_says_whether_misses_are_counted(client, settings):
    for counted in (True, False):
        settings.FAULTBOOK_COUNT_MISSES = counted
        assert ("cause line" in page_of(client.get("/")).select_one("#privacy").text) is counted


def test_every_form_carries_the_same_redacted_excerpt(paste):
    forms = [fields_of(form) for form in paste(UNKNOWN).select("main form[method=post]")]
    (excerpt,) = {form["excerpt"] for form in forms}
    assert "7.1.0.5.220" in excerpt
    assert not [each for each in (SECRET, "10.20.30.40", "alice") if each in excerpt]


def test_what_is_stored_is_what_was_shown(paste, share):
    shown = fields_of(paste(UNKNOWN).select_one("#share form"))["excerpt"]
    share(UNKNOWN)
    assert SharedResult.objects.get().excerpt == shown


def test_a_secret_typed_into_the_excerpt_is_removed_too(share):
    share(excerpt=UNKNOWN)
    assert SECRET not in SharedResult.objects.get().excerpt


def test_a_colleague_sees_the_case_and_the_corrected_versions(share, widget):
    link = share(**{"version.cann": "8.2.RC1"}).url
    page = page_of(Client().get(link))
    assert len(link.split("/")[2]) == 32
    assert page.select("#case-libwidget-missing .applies-no")
    assert page.select_one("meta[name=robots]")["content"] == "noindex"


def test_a_link_expires_and_its_excerpt_is_then_deleted(client, share, settings):
    settings.FAULTBOOK_SHARE_DAYS = 2
    link, now = share().url, timezone.now()
    with mock.patch("django.utils.timezone.now", return_value=now + timedelta(days=1)):
        assert client.get(link).status_code == 200
    with mock.patch("django.utils.timezone.now", return_value=now + timedelta(days=2)):
        with mock.patch.object(background_writes, "write_later"):
            assert "expired" in client.get(link).text
        client.get("/")
    assert not SharedResult.objects.exists()


def test_only_its_owner_can_withdraw_a_link(client, share):
    link = share().url
    assert "Withdraw" not in Client().get(link).text
    assert Client().post(f"{link}withdraw/").status_code == 403
    assert "Withdraw" in client.get(link).text
    assert client.post(f"{link}withdraw/").status_code == 200
    assert client.get(link).status_code == 404


@pytest.mark.parametrize(
    ("excerpt", "status"), [("x" * 8001, 413), ("", 400)], ids=["long", "empty"]
)
def test_an_excerpt_out_of_bounds_is_refused_and_kept(share, excerpt, status):
    response = share(excerpt=excerpt)
    assert response.status_code == status
    assert fields_of(page_of(response).select_one("#box"))["log"] == excerpt
    assert not SharedResult.objects.exists()


def test_the_number_of_shared_results_is_bounded(share, monkeypatch):
    monkeypatch.setattr("kb.web.sharing.MAX_SHARED_RESULTS", 1)
    assert [share().status_code, share(UNKNOWN).status_code] == [302, 503]


def test_a_double_click_makes_one_link_and_a_withdrawn_one_never_returns(client, share):
    link = share().url
    assert share().url == link
    client.post(f"{link}withdraw/")
    assert not SharedResult.objects.exists()
    assert share().url != link


@pytest.mark.parametrize("action", ["share", "send", "feedback/libwidget-missing"])
def test_another_site_cannot_post_what_is_stored(widget, action):
    form = {"excerpt": LOG, "outcome": "fixed"}
    response = Client(enforce_csrf_checks=True).post(f"/result/{action}/", form)
    assert response.status_code == 403
    assert "The form has expired" in response.text
