import re

import pytest
from django.urls import URLResolver, get_resolver

from tests.api.samples import CASE, LOG

OPEN = {"/login/", "/healthz", "/language/1/", "/api/v1/chat/slack/", "/api/v1/chat/mattermost/"}


@pytest.fixture(autouse=True)
def _wall(settings):
    settings.FAULTBOOK_REQUIRE_LOGIN = True


def every_path(resolver, prefix="/"):
    for each in resolver.url_patterns:
        path = prefix + re.sub(r"\(\?P<.*?\)|<.*?>", "1", str(each.pattern)).strip("^$")
        yield from every_path(each, path) if isinstance(each, URLResolver) else [path]


def is_closed(response):
    if response.status_code == 403:  # a curator's form comes back, to be sent after logging in
        return "Log in again" in response.text and CASE["title"] not in response.text
    return response.status_code == 401 or response.get("Location", "").startswith("/login/?next=")


def test_every_route_is_closed_but_those_that_let_people_in(api, case):
    paths = set(every_path(get_resolver()))

    assert {"/feed.atom", "/oembed/", "/api/v1/schema/", "/admin/"} < paths
    for send in (api.get, api.post):
        assert {path for path in paths if not is_closed(send(path))} == OPEN


def test_a_key_opens_the_api_and_pages_and_shared_caches_keep_nothing(reader, case):
    page = reader.get("/feed.atom")

    assert reader.match(LOG).json()["verdict"] == "match"
    assert page.status_code == 200
    assert "private" in page["Cache-Control"]
    assert "public" not in page["Cache-Control"]


def test_any_active_user_gets_in(api, django_user_model):
    api.force_login(django_user_model.objects.create_user("reader"))

    assert api.get("/cases/").status_code == api.read("cases/").status_code == 200
