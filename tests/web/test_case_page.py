import pytest

from kb.models import CaseAlias
from kb.records import save_case
from tests.web.logs import LOG, page_of, text_of

pytestmark = pytest.mark.django_db


def change(case, **fields):
    for name, value in fields.items():
        setattr(case, name, value)
    save_case(case)


def links_under(page, anchor):
    return [each["href"] for each in page.select(f"#{anchor} + ul a")]


def test_each_section_has_an_anchor(client, widget):
    page = page_of(client.get("/cases/libwidget-missing/"))
    anchors = [each["href"][1:] for each in page.select("h2[id] .anchor")]
    assert anchors == [
        "symptom",
        "cause",
        "resolution",
        "signature",
        "examples",
        "sources",
        "environment",
        "link",
    ]
    assert text_of(page.select_one(".facts")) == "AffectsCANN >=8.0.RC1,<8.1.RC1"


def test_code_under_a_step_is_highlighted_as_a_block(client, widget):
    page = page_of(client.get("/cases/libwidget-missing/"))
    assert page.select_one("li .codehilite pre .nb").text == "source"


@pytest.mark.parametrize("rest", ["/", ".md", "/card/?lang=zh-hans"])
def test_a_renamed_case_redirects(client, widget, rest):
    change(widget, slug="widget")
    response = client.get(f"/cases/libwidget-missing{rest}")
    assert (response.status_code, response.url) == (301, f"/cases/widget{rest}")


def test_the_short_link_follows_renames_and_merges(client, widget):
    short = page_of(client.get("/cases/libwidget-missing/")).select_one("#short-link")["value"]
    change(widget, slug="widget")
    CaseAlias.objects.create(slug="merged", case=widget, former_id=9000)
    assert client.get(short).url == client.get("/c/9000/").url == "/cases/widget/"
    assert client.get(f"/c/{10**30}/").status_code == 404


def test_an_archived_case_says_so_wherever_it_is_shown(client, widget):
    change(widget, state="archived")
    for rest in ("/", ".md", "/card/"):
        assert "archived" in client.get(f"/cases/libwidget-missing{rest}").text.lower()
    assert widget.title not in client.get("/cases/").text


def test_links_between_cases_follow_a_rename_both_ways(client, widget, make_case):
    other = make_case("Other", cause="See [[libwidget-missing]], not `[[libwidget-missing]]`.")
    third = make_case("Third", related=["libwidget-missing", "no-such-case"])
    change(widget, slug="widget")
    (link,) = page_of(client.get(other.get_absolute_url())).select(".prose a")
    assert (link["href"], link.text) == ("/cases/widget/", widget.title)
    assert links_under(page_of(client.get(third.get_absolute_url())), "related") == [
        "/cases/widget/"
    ]
    assert links_under(page_of(client.get("/cases/widget/")), "backlinks") == [
        "/cases/other/",
        "/cases/third/",
    ]
    markdown = client.get("/cases/other.md").text
    assert (
        f"[{widget.title}](http://testserver/cases/widget/), not `[[libwidget-missing]]`"
        in markdown
    )


def test_a_missing_case_offers_a_search_for_its_words(client):
    response = client.get("/cases/hccl-timeout/")
    assert response.status_code == 404
    assert page_of(response).select_one("main [name=q]")["value"] == "hccl timeout"


def test_a_draft_appears_nowhere(client, paste, widget, make_case):
    draft = make_case(
        "Unannounced widget 507035",
        slug="next",
        state="draft",
        component="unannounced",
        tags=["unannounced"],
        cause="[[libwidget-missing]]",
        logs=[LOG],
    )
    change(draft, slug="later")
    change(widget, related=["later"], cause="See [[later]] and [[next]].")
    for path in (
        "/cases/later/",
        "/cases/next/",
        "/cases/later.md",
        "/cases/later/card/",
        f"/c/{draft.pk}/",
        "/oembed/?url=http://testserver/cases/later/",
    ):
        assert client.get(path).status_code == 404
    for path in (
        "/",
        "/cases/",
        "/search/?q=widget",
        "/feed.atom",
        "/codes/507035/",
        "/cases/libwidget-missing/",
        "/cases/libwidget-missing.md",
    ):
        response = client.get(path)
        assert response.status_code == 200
        assert "unannounced" not in response.text.lower()
    assert "unannounced" not in str(paste(LOG)).lower()
    assert text_of(page_of(client.get("/")).select_one(".shelves h2")) == "1 case"
    assert not page_of(client.get("/codes/")).select(".count")


@pytest.mark.django_db
def test_a_long_example_is_shown_to_its_last_line(client, make_case):
    log = "loading a shard\n" * 1000 + "RuntimeError: the flux gate is shut"
    case = make_case("Flux", logs=[log])
    assert page_of(client.get(case.get_absolute_url())).select_one(".example pre").text == log
