import pytest
from django.apps import apps
from django.contrib.auth.models import Group

from kb.curation import send_to_curators
from kb.curation.groups import GROUPS, create_groups
from kb.models import Case, InboxEntry
from tests.curation.logs import LOG
from tests.curation.visitor import CASES, INBOX


def test_the_groups_are_ready_made_and_an_operators_changes_to_them_stay(db):
    for name, codenames in GROUPS.items():
        granted = Group.objects.get(name=name).permissions.values_list("codename", flat=True)
        assert set(granted) == set(codenames)
    Group.objects.get(name="Contributors").permissions.clear()
    create_groups(apps.get_app_config("kb"))
    assert not Group.objects.get(name="Contributors").permissions.exists()


def test_a_contributor_writes_reverts_and_deletes_drafts(contributor):
    contributor.open(f"{CASES}add/").save(title="First").save(title="Second")
    case = Case.objects.get(state="draft")
    page = contributor.history(case).press("Go back")
    assert page.value("title") == "First"
    contributor.open(f"{CASES}{case.pk}/delete/").press("Yes")
    assert not Case.objects.exists()


@pytest.mark.parametrize("typed", [{"state": "published"}, {"state": "archived"}, {"_publish": ""}])
def test_a_contributor_cannot_take_a_case_out_of_draft(contributor, make_gearbox, typed):
    for page in (contributor.edit(make_gearbox(state="draft")), contributor.open(f"{CASES}add/")):
        assert not page.html.select("[name=_publish]")
        assert "Only a curator may publish" in page.save(typed, title="Mine").text("[role=alert]")
    assert Case.objects.get().state == "draft"


@pytest.mark.parametrize("state", ["published", "archived"])
def test_a_contributor_can_change_nothing_but_drafts_by_any_path(contributor, make_gearbox, state):
    case, draft = make_gearbox(state=state), make_gearbox(slug="draft", state="draft")
    send_to_curators(LOG, {})
    both = {"_selected_action": [case.pk, draft.pk]}
    assert contributor.edit(case).html.select("fieldset[disabled]")
    contributor.post(f"{CASES}{case.pk}/change/", {"revision": 1, "state": "draft", "cause": "x"})
    for action in ("publish", "unpublish", "archive", "review", "merge_selected"):
        contributor.post(CASES, {"action": action, **both})
    forbidden = {
        f"{CASES}{case.pk}/revert/": {"version": case.history.get().history_id, "revision": 1},
        f"{CASES}{case.pk}/delete/": {"post": "yes"},
        CASES: {"action": "delete_selected", "post": "yes", **both},
        f"{CASES}merge/?case={case.pk}&case={draft.pk}": {},
        f"{INBOX}{InboxEntry.objects.get().pk}/handle/": {"case": case.pk},
    }
    assert {contributor.post(path, data).status for path, data in forbidden.items()} == {403}
    assert [each.revision for each in Case.objects.all()] == [1, 1]


def test_a_contributor_cannot_restore_a_case_that_was_published(contributor, make_gearbox):
    case = make_gearbox()
    path, version = f"{CASES}{case.pk}/revert/", case.history.get().history_id
    case.delete()
    assert contributor.post(path, {"version": version}).status == 403


def test_a_contributor_keeps_their_text_when_the_draft_is_published(
    contributor, curator, make_gearbox
):
    case = make_gearbox(state="draft")
    page = contributor.edit(case)
    curator.edit(case).press("Publish")
    page = page.save(cause="Mine.")
    assert (page.value("cause"), Case.objects.get().cause) == ("Mine.", "")
    assert "Only a curator may change" in page.text()


def test_only_a_curator_dismisses_an_inbox_entry(contributor):
    send_to_curators(LOG, {})
    path = f"{INBOX}{InboxEntry.objects.get().pk}/handle/"
    assert contributor.post(path, {"_dismiss": ""}).status == 403


def test_staff_in_no_group_see_nothing_of_cases_or_logs(sign_in, make_gearbox):
    visitor, case = sign_in("newcomer", None), make_gearbox(state="draft")
    send_to_curators(LOG, {})
    paths = ["", "add/", "from-log/", "deleted/", f"{case.pk}/change/", f"{case.pk}/history/"]
    paths = [
        *(CASES + path for path in paths),
        INBOX,
        f"{INBOX}{InboxEntry.objects.get().pk}/change/",
    ]
    assert {visitor.open(path).status for path in paths} == {403}
    assert "gearbox" not in visitor.open("/admin/").text()


def test_a_contributor_cannot_delete_a_draft_that_was_published(contributor, curator, make_gearbox):
    case = make_gearbox()
    curator.open(CASES).act("unpublish", case)
    assert "Delete" not in contributor.edit(case).text(".heading")
    page = contributor.post(f"{CASES}{case.pk}/delete/", {"post": "yes"})
    assert "has ever been published" in page.text("[role=alert]")
    in_bulk = {"action": "delete_selected", "post": "yes", "_selected_action": case.pk}
    assert contributor.post(CASES, in_bulk).status == 403
    assert contributor.client.delete("/api/v1/cases/gearbox/").status_code == 403
    assert Case.objects.exists()


@pytest.mark.parametrize("path", ["", "add/"])
def test_a_curator_is_told_who_makes_keys(curator, path):
    page = curator.open(f"/admin/kb/apikey/{path}")
    assert (page.status, "Ask one for a key with curator as" in page.text()) == (403, True)
