"""What was typed outlasts a login, a second login and a busy database."""

import sqlite3

import pytest
from django.contrib.sessions.models import Session
from django.db import OperationalError
from django.test import Client

from kb.models import Case
from tests.curation.logs import LOG
from tests.curation.visitor import CASES, Visitor

LOGIN = {"username": "curator", "password": "correct horse"}
TYPED = 'An hour of "work".\n<b>第二行</b>'


@pytest.fixture
def careful(curator):
    """With CSRF tokens checked, as by the real server."""
    client = Client(enforce_csrf_checks=True)
    client.force_login(curator.user)
    return Visitor(client, curator.user)


@pytest.mark.parametrize("is_closed", [False, True])
def test_a_save_after_the_login_ended_is_finished_by_logging_in(
    careful, make_gearbox, settings, is_closed
):
    settings.FAULTBOOK_REQUIRE_LOGIN = is_closed
    page = careful.edit(make_gearbox())
    Session.objects.all().delete()
    page = page.save(cause=TYPED).press("Log in", LOGIN | {"password": "wrong"})
    assert "not the name and password" in page.text("[role=alert]")
    assert "<b>第二行</b>" in page.text("pre")
    assert Case.objects.get().cause == ""
    page.press("Log in", LOGIN).press("Send it again")
    assert Case.objects.get().cause == TYPED


def test_a_form_from_before_a_new_login_is_handed_back(careful):
    page = careful.open(f"{CASES}from-log/")
    careful.open("/login/").press("Log in", LOGIN)
    page = page.press("Draft a case", {"log": LOG})
    assert (page.status, Case.objects.count()) == (403, 0)
    page.press("Send it again")
    assert Case.objects.count() == 1


def test_a_kept_form_still_meets_a_change_made_meanwhile(careful, colleague, make_gearbox):
    case = make_gearbox()
    page = careful.edit(case)
    careful.open("/login/").press("Log in", LOGIN)
    page = page.save(cause="Mine.")
    colleague.edit(case).save(cause="Theirs.")
    assert "You both changed: cause" in page.press("Send it again").text("#conflict")


def test_another_sites_form_is_not_handed_back_with_a_token(careful):
    response = careful.client.post(
        f"{CASES}add/", {"title": "Planted"}, headers={"Origin": "https://other.example"}
    )
    assert (response.status_code, "Planted" in response.text) == (403, False)


def test_a_password_is_never_handed_back(client, db):
    response = client.post("/admin/auth/user/add/", {"username": "new", "password1": "s3cret"})
    assert ("kept:username" in response.text, "s3cret" in response.text) == (True, False)


def test_a_save_that_the_database_refuses_can_be_sent_again(curator, make_gearbox, monkeypatch):
    def refuse(*_args, **_options):
        busy = sqlite3.OperationalError("database is locked")
        busy.sqlite_errorcode = sqlite3.SQLITE_BUSY
        raise OperationalError from busy

    page = curator.edit(make_gearbox())
    with monkeypatch.context() as patch:
        patch.setattr("kb.curation.editing.save_case", refuse)
        page = page.save(cause=TYPED)
    assert (page.status, "The database is busy" in page.text("[role=alert]")) == (503, True)
    page.press("Send it again")
    assert Case.objects.get().cause == TYPED
