import re
import runpy
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from django.core.exceptions import ImproperlyConfigured
from django.test.utils import override_script_prefix

from kb.markup import render_markdown
from kb.web.citing import confluence_link, markdown_link, mediawiki_link
from portal.settings import pages
from tests.web.logs import page_of

pytestmark = pytest.mark.django_db

URL = "http://testserver/cases/libwidget-missing/"
ATOM = {"": "http://www.w3.org/2005/Atom"}


def test_a_title_stays_text_in_each_wikis_markup():
    title = "op[Gather] *a|b* {{x}} ''__init__'' <b>"
    link = BeautifulSoup(render_markdown(markdown_link(title, URL)), "html.parser").a
    assert (link.text, link["href"]) == (title, URL)
    assert (
        mediawiki_link("op[x] {{y}} ''z", URL)
        == f"[{URL} op&#91;x&#93; &#123;&#123;y&#125;&#125; &#39;'z]"
    )
    assert confluence_link("op[x] a|b", URL) == rf"[op\[x\] a\|b|{URL}]"


def test_the_page_has_opengraph_tags_within_discourses_length(client, make_case, settings):
    settings.FAULTBOOK_PUBLIC_URL = "https://faultbook.example.org"
    make_case("Long", symptom="**Bold** & `a<b` " * 40)
    tags = page_of(client.get("/cases/long/")).select("meta[property^=og]")
    graph = {tag["property"]: tag["content"] for tag in tags}
    assert graph["og:url"] == "https://faultbook.example.org/cases/long/"
    assert graph["og:description"].startswith("Bold & a<b Bold")
    assert len(graph["og:description"]) <= 250


def test_oembed_is_discovered_from_the_page(client, widget):
    discovered = page_of(client.get(URL)).select_one("link[type='application/json+oembed']")
    reply = client.get(discovered["href"]).json()
    assert (reply["version"], reply["type"], reply["title"]) == ("1.0", "link", widget.title)


def test_oembed_takes_a_short_link_an_anchor_and_a_language(client, widget):
    for url in (f"http://testserver/c/{widget.pk}", f"{URL}#resolution"):
        reply = client.get("/oembed/", {"url": url, "lang": "zh-CN"}).json()
        assert reply["title"] == "缺少 widget 动态库"


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ({}, 400),
        ({"url": URL, "format": "xml"}, 501),
        ({"url": URL.replace("testserver", "example.org")}, 404),
        ({"url": "http://testserver/codes/"}, 404),
        ({"url": "http://["}, 404),
    ],
)
def test_oembed_refuses_with_a_sentence(client, widget, query, status):
    response = client.get("/oembed/", query)
    assert response.status_code == status
    assert response.json()["detail"]


def test_nothing_can_be_framed_by_default(client, widget):
    response = client.get(f"{URL}card/")
    assert "frame-ancestors 'none'" in response["Content-Security-Policy"]
    assert response["X-Frame-Options"] == "DENY"


def test_an_allowed_origin_can_frame_the_card_and_nothing_else(client, widget, settings):
    settings.FAULTBOOK_EMBED_ORIGINS = ["https://wiki.example.org"]
    reply = client.get("/oembed/", {"url": URL, "maxwidth": "400", "maxheight": "x"}).json()
    frame = BeautifulSoup(reply["html"], "html.parser").iframe
    assert (reply["type"], reply["width"], frame["width"]) == ("rich", 400, "400")
    card = client.get(frame["src"])
    assert "frame-ancestors https://wiki.example.org" in card["Content-Security-Policy"]
    assert "X-Frame-Options" not in card
    page = client.get(URL)
    assert "frame-ancestors 'none'" in page["Content-Security-Policy"]
    assert page_of(page).select_one("#iframe")["value"].endswith("</iframe>")


@pytest.mark.parametrize("origin", ["wiki.example.org", "https://a.org;script-src", "*"])
def test_what_is_no_origin_stops_the_start(monkeypatch, origin):
    monkeypatch.setenv("FAULTBOOK_EMBED_ORIGINS", origin)
    with pytest.raises(ImproperlyConfigured, match="FAULTBOOK_EMBED_ORIGINS"):
        runpy.run_path(pages.__file__)


def test_a_case_is_served_as_markdown(client, widget):
    response = client.get("/cases/libwidget-missing.md")
    assert response["Content-Type"] == "text/markdown; charset=utf-8"
    assert response.text.startswith(f"# {widget.title}\n")
    assert f"## Resolution\n\n{widget.resolution}\n" in response.text
    assert (
        "## 解决方案\n\n先加载环境变量。"
        in client.get("/cases/libwidget-missing.md?lang=zh-hans").text
    )


def test_the_feed_lists_the_newest_first_and_survives_odd_titles(client, widget, make_case):
    make_case("a <b> & \x1b[0m", slug="odd")
    entries = ElementTree.fromstring(client.get("/feed.atom").content).findall("entry", ATOM)
    assert [each.findtext("title", namespaces=ATOM) for each in entries] == [
        "a <b> &  [0m",
        widget.title,
    ]
    assert entries[1].findtext("id", namespaces=ATOM) == f"http://testserver/c/{widget.pk}/"


def test_the_browsers_address_bar_can_search(client, widget):
    address = page_of(client.get("/")).select_one("link[rel=search]")["href"]
    template = ElementTree.fromstring(client.get(address).content).find("{*}Url").get("template")
    assert (
        URL.removeprefix("http://testserver")
        in client.get(template.replace("{searchTerms}", "widget")).text
    )


def test_a_link_keeps_the_language_that_it_asks_for(client, widget):
    widget.slug = "renamed"
    widget.save()
    for path in (f"/c/{widget.pk}/", f"/c/{widget.pk}", "/cases/libwidget-missing/"):
        page = page_of(client.get(f"{path}?lang=zh", follow=True))
        assert page.find(property="og:title")["content"] == "缺少 widget 动态库"
        canonical = page.find(rel="canonical")["href"]
        assert canonical == "http://testserver/cases/renamed/?lang=zh-hans"
        announced = page.find(type="application/json+oembed")["href"]
        assert client.get(announced).json()["title"] == "缺少 widget 动态库"
    assert page_of(client.get("/cases/renamed/")).find(id="link-zh-hans")["value"] == canonical
    assert client.get("/language/en/", {"next": "/cases/renamed/?lang=zh"}).url == "/cases/renamed/"


def test_under_a_path_prefix_every_address_has_it_once(client, widget, settings):
    site = settings.FAULTBOOK_PUBLIC_URL = "http://testserver/kb"
    settings.FORCE_SCRIPT_NAME, settings.STATIC_URL = "/kb", "/kb/static/"
    with override_script_prefix("/kb/"):
        for path in (f"/c/{widget.pk}/", "/cases/libwidget-missing"):
            assert client.get("/oembed/", {"url": site + path}).json()["provider_url"] == site + "/"
        assert client.get("/oembed/", {"url": URL}).status_code == 404
        paths = ("/opensearch.xml", "/feed.atom", "/cases/libwidget-missing.md", "/api/v1/cases/")
        for path in (*paths, "/cases/libwidget-missing/"):
            written = re.findall(r"http://testserver/[\w/]*", client.get(path).text)
            assert written
            assert [each for each in written if not re.match(f"{site}/(?!kb)", each)] == []
