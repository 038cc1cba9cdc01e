import re

import pytest

from kb.models import Case
from tests.catalogue.test_merging import FIRST, edit, stored, zh

LIST = "/admin/kb/case/conflicts/"
THEIRS = FIRST | {"cause": "Their <b>cause", "translations": zh(cause="新")}
CHOICES = {"text.en.cause": "local", "text.zh-hans.cause": "pack"}


@pytest.fixture
def address(release):
    release(FIRST | {"cause": "Was", "translations": zh(cause="旧")})
    edit(cause="Our cause", translations=zh(cause="本"))
    release(THEIRS)
    return f"{LIST}{stored('pk')}/"


def form_at(address, client):
    return CHOICES | {"stamp": re.search(r'"stamp" value="(.*?)"', client.get(address).text)[1]}


def test_a_curator_sees_both_texts_and_takes_either(address, curator, release):
    client = curator.client
    assert LIST in client.get("/admin/").text
    assert address in client.get(LIST).text
    words = re.sub(r"<[^>]+>", "", client.get(address).text)
    assert "Our cause" in words
    assert "Their &lt;b&gt;cause" in words

    form = form_at(address, client)
    for _click in range(2):
        assert client.post(address, form).url == LIST

    assert stored("cause", "translations") == ("Our cause", zh(cause="新"))
    assert Case.history.latest().history_user == curator.user
    assert LIST not in client.get("/admin/").text
    assert release(THEIRS | {"translations": zh(cause="更新")}) == "1 updated"


def test_nobody_decides_on_a_text_that_has_changed_since(address, curator, release):
    form = form_at(address, curator.client)
    release(THEIRS | {"translations": zh(cause="更新")})
    assert "Nothing was saved" in curator.client.post(address, form).text
    assert stored("translations") == zh(cause="本")


def test_a_contributor_may_not_decide(address, curator, contributor):
    assert contributor.client.post(address, form_at(address, curator.client)).status_code == 403
