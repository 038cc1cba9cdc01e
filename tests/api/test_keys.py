import io
import re

import pytest
from django.core.management import CommandError, call_command

from kb.models import ApiKey
from tests.api.conftest import Api

pytestmark = pytest.mark.django_db


def api_key(*arguments):
    output = io.StringIO()
    call_command("api_key", *arguments, stdout=output, stderr=io.StringIO())
    return output.getvalue().strip()


def status(key):
    return Api(key).read("cases/").status_code


def test_the_command_prints_a_key_that_is_stored_only_as_a_hash():
    key = api_key("create", "wiki")

    assert status(key) == 200
    assert key.partition(".")[2] not in str(ApiKey.objects.values().get())
    assert api_key("list") == f"{key[:8]}\tread\tactive\t-\twiki"


@pytest.mark.parametrize("by", ["name", "prefix"])
def test_a_revoked_key_stops_working_at_once(by):
    key = api_key("create", "wiki")
    assert status(key) == 200

    api_key("revoke", "wiki" if by == "name" else key[:8])

    assert status(key) == 401


@pytest.mark.parametrize("change", [lambda key: key + "x", lambda key: key[:8], "é{}".format])
def test_a_wrong_key_is_refused_even_where_reading_is_open(change):
    response = Api(change(api_key("create", "wiki"))).read("cases/")

    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


def test_a_proxys_own_authorization_header_is_passed_over(api):
    assert api.read("cases/", HTTP_AUTHORIZATION="Basic dTpw").status_code == 200


def test_a_key_ends_with_its_owners_account(member):
    user = member("Curators")
    key = api_key("create", "mine", "--owner", user.username)

    user.is_active = False
    user.save()

    assert status(key) == 401


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["create", " "], "name: "),
        (["create", "x", "--owner", "nobody"], "no active user named nobody"),
        (["revoke", "absent"], "No key has"),
        (["revoke", "twin"], "Several keys"),
    ],
)
def test_the_command_names_what_is_wrong(arguments, words):
    for _ in range(2):
        api_key("create", "twin")

    with pytest.raises(CommandError, match=words):
        api_key(*arguments)


def test_the_admin_shows_a_key_once_and_revokes_it(admin_client):
    page = admin_client.post("/admin/kb/apikey/add/", {"name": "<b>wiki", "scope": "read"})
    key = re.search(r'id="new-key".*? value="(.*?)"', page.text)[1]
    number = ApiKey.objects.get().pk

    assert status(key) == 200
    assert "<b>wiki" not in page.text
    assert "no-store" in page["Cache-Control"]
    assert key not in admin_client.get(f"/admin/kb/apikey/{number}/change/").text
    admin_client.post("/admin/kb/apikey/", {"action": "revoke", "_selected_action": number})
    assert status(key) == 401


def test_a_key_stops_writing_when_its_owner_stops_being_staff(member):
    user = member("Curators")
    api = Api(api_key("create", "mine", "--scope", "write", "--owner", user.username))
    assert api.send("post", "cases/", {"title": "Mine", "state": "draft"}).status_code == 201

    user.is_staff = False
    user.save()

    assert api.send("patch", "cases/mine/", {"cause": "Later."}).status_code == 403
    assert [api.read(path).status_code for path in ("cases/", "cases/mine/")] == [200, 404]
    assert "\tread-only\t" in api_key("list")
    with pytest.raises(CommandError, match="owner: Only a member of staff"):
        api_key("create", "another", "--scope", "write", "--owner", user.username)
