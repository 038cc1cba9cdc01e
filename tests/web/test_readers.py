from ipaddress import ip_network

import pytest
from django.contrib.auth.models import User
from django.test import Client

from kb.models import Feedback, SharedResult
from tests.web.logs import LOG, fields_of, page_of

pytestmark = pytest.mark.django_db


def result(client):
    return page_of(client.post("/", {"log": LOG}))


def vote(client, page):
    form = fields_of(page.select_one("#follow-up")) | {"outcome": "fixed"}
    return client.post("/result/feedback/libwidget-missing/", form)


def share(client):
    return client.post("/result/share/", fields_of(result(client).select_one("#share form"))).url


def test_signing_in_keeps_open_pages_links_and_the_vote(widget):
    User.objects.create_user("reader", password="a password")
    client = Client(enforce_csrf_checks=True)
    link, page = share(client), result(client)
    withdrawal = fields_of(page_of(client.get(link)).select_one(".shared form"))
    vote(client, page)

    login = fields_of(page_of(client.get("/login/")).select_one("main form"))
    client.post("/login/", login | {"username": "reader", "password": "a password"})

    assert "Log out reader" in client.get(link).text
    assert "Withdraw" in client.get(link).text
    assert vote(client, page).status_code == 200
    assert Feedback.objects.count() == 1
    assert client.post(f"{link}withdraw/", withdrawal).status_code == 200
    assert not SharedResult.objects.exists()


def test_one_readers_form_does_not_pass_for_another(widget):
    first, second = Client(enforce_csrf_checks=True), Client(enforce_csrf_checks=True)
    result(second)
    assert vote(second, result(first)).status_code == 403


def test_single_sign_on_readers_with_no_account_are_told_apart(settings, widget):
    settings.FAULTBOOK_SSO_HEADER = "X-User"
    settings.FAULTBOOK_TRUSTED_PROXIES = [ip_network("127.0.0.1")]
    first, second, first_elsewhere = (Client(headers={"X-User": name}) for name in "aba")
    link = share(first)
    for reader in (first, second, first_elsewhere):
        vote(reader, result(reader))
    assert Feedback.objects.count() == 2
    assert second.post(f"{link}withdraw/").status_code == 403
    assert first_elsewhere.post(f"{link}withdraw/").status_code == 200
