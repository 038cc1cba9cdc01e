"""A double click, a reload or a second curator: the same form arrives twice."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import Group
from django.utils import timezone

from kb.curation import send_to_curators
from kb.models import ApiKey, Case, FormReceipt
from tests.curation.logs import LOG
from tests.curation.visitor import CASES, INBOX, Visitor

KEYS = "/admin/kb/apikey/"


@pytest.fixture
def administrator(admin_client, admin_user):
    return Visitor(admin_client, admin_user)


def twice(page, label, typed=None):
    """As in a browser, the first answer is thrown away, cookies and all."""
    first = page.press(label, typed)
    page.visitor.client.cookies.pop("messages", None)
    second = page.press(label, typed)
    assert (second.url, second.text(".success")) == (first.url, first.text(".success"))
    assert not second.html.select(".error, [role=alert]")
    return second


@pytest.mark.parametrize("label", ["Save and close", "Publish"])
def test_a_new_case_is_made_once(curator, label):
    twice(curator.open(f"{CASES}add/"), label, {"title": "New", "resolution": "Mend it."})
    assert Case.objects.count() == 1


def test_an_edit_does_not_conflict_with_itself(curator, make_gearbox):
    twice(curator.edit(make_gearbox()), "Save and close", {"cause": "Once."})
    assert Case.objects.get().revision == 2


def test_a_log_is_drafted_once_even_from_two_pages(curator, colleague):
    twice(curator.open(f"{CASES}from-log/"), "Draft a case", {"log": LOG})
    page = colleague.open(f"{CASES}from-log/").press("Draft a case", {"log": LOG})
    assert "already made from that log" in page.text(".messagelist")
    assert Case.objects.count() == 1


def test_an_entry_is_drafted_once_though_its_case_is_published_meanwhile(curator, colleague):
    send_to_curators(LOG, {})
    stale = colleague.open(INBOX)
    twice(curator.open(INBOX), "Draft a case").press("Publish")
    stale.press("Draft a case")
    assert Case.objects.count() == 1


def test_merging_undoing_deleting_and_restoring_each_happen_once(curator, make_gearbox):
    kept, twin = make_gearbox(), make_gearbox(slug="twin")
    twice(curator.open(CASES).act("merge_selected", kept, twin), "Merge")
    twice(curator.history(kept), "Undo the merge")
    twice(curator.open(f"{CASES}{twin.pk}/delete/"), "Yes")
    twice(curator.history(twin), "Restore")
    assert [each.history_type for each in twin.history.all()] == list("+-+-+")


def test_djangos_own_forms_are_taken_once_too(administrator):
    twice(administrator.open("/admin/auth/group/add/"), "Save", {"name": "Night shift"})
    assert Group.objects.filter(name="Night shift").count() == 1


def test_a_second_page_makes_a_second_case_of_the_same_words(curator):
    for _ in range(2):
        curator.open(f"{CASES}add/").save(title="New")
    assert Case.objects.count() == 2


def test_a_form_is_taken_again_after_its_effect_was_undone(curator, make_gearbox):
    case = make_gearbox()
    for action in ("archive", "publish", "archive"):
        curator.post(CASES, {"action": action, "_selected_action": case.pk})
    assert Case.objects.get().state == "archived"


def test_a_form_whose_worker_died_is_taken_in_the_end(curator):
    page = curator.open(f"{CASES}add/")
    page.save(title="New")
    Case.objects.get().delete()
    FormReceipt.objects.update(location="", received_at=timezone.now() - timedelta(hours=1))
    page.save(title="New")
    assert Case.objects.count() == 1


def test_a_reload_makes_no_second_key_and_soon_stops_showing_the_first(administrator):
    page = administrator.open(f"{KEYS}add/")
    shown = [page.press("Save", {"name": "wiki"}).html.find(id="new-key")["value"] for _ in "12"]
    assert [ApiKey.presented(text) for text in shown] == [ApiKey.objects.get()] * 2
    ApiKey.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    later = page.press("Save", {"name": "wiki"})
    assert "already made a key" in later.text(".warning")
    assert shown[0] not in str(later.html)
    assert "no longer works" in later.press("Revoke").text(".success")
    assert ApiKey.presented(shown[0]) is None
    administrator.open(f"{KEYS}add/").press("Save", {"name": "wiki"})
    assert ApiKey.objects.count() == 2
