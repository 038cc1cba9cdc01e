from unittest import mock

import pytest

from tests.web.logs import page_of, text_of

pytestmark = pytest.mark.django_db


def sentence(response):
    return response.status_code, text_of(page_of(response).select_one(".lede"))


def test_an_unknown_address_has_a_page(client):
    assert sentence(client.get("/nowhere/")) == (404, "There is no page at this address.")


def test_an_unknown_host_name_is_told_the_setting(client):
    status, text = sentence(client.get("/", headers={"host": "unlisted.example.org"}))
    assert status == 400
    assert "FAULTBOOK_" in text


def test_a_broken_form_is_refused(client):
    status, text = sentence(client.generic("POST", "/", b"x", "multipart/form-data"))
    assert status == 400
    assert "malformed" in text


def test_an_oversized_form_on_another_route_names_the_limit(client):
    form = "application/x-www-form-urlencoded"
    status, text = sentence(client.post("/result/", "a=b", form, CONTENT_LENGTH=str(2**33)))
    assert status == 413
    assert "32 MiB" in text


def test_a_failure_shows_a_page_without_its_details(client):
    client.raise_request_exception = False
    with mock.patch("kb.web.views.box.diagnose", side_effect=RuntimeError("inner detail")):
        response = client.post("/", {"log": "a\nb"})
    assert sentence(response)[0] == 500
    assert "inner detail" not in response.text


@pytest.mark.parametrize("path", ["/", "/cases/", "/nowhere/", "/admin/login/"])
def test_the_content_security_policy_is_strict(client, path):
    policy = client.get(path, follow=True)["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
