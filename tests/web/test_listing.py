import pytest

from tests.web.logs import fields_of, page_of, text_of

pytestmark = pytest.mark.django_db


def titles(page):
    return [text_of(each) for each in page.select(".case-rows h2")]


def test_a_search_highlights_its_words(client, widget):
    page = page_of(client.get("/search/", {"q": "library"}))
    assert page.select_one(".case-rows h2 mark").text == "library"


def test_a_typing_slip_is_corrected_and_said_to_be(client, widget):
    page = page_of(client.get("/search/", {"q": "widget librray"}))
    assert "showing results for “widget library”" in page.select_one(".tally").text


@pytest.mark.parametrize("query", ['"', "a:(b", "[x TO", "*", "\0", "a AND"])
def test_punctuation_is_never_an_error(client, widget, query):
    assert client.get("/search/", {"q": query}).status_code == 200


def test_a_log_typed_into_the_search_is_moved_to_the_box(client):
    response = client.get("/search/", {"q": "word " * 700})
    assert response.status_code == 400
    assert fields_of(page_of(response).select_one("#box"))["log"].count("word") == 700


def test_a_code_in_the_search_is_explained(client):
    page = page_of(client.get("/search/", {"q": "507035"}))
    assert page.select_one("main .alert a")["href"] == "/codes/507035/"


@pytest.mark.parametrize("query", [{}, {"q": "widget"}])
@pytest.mark.parametrize(
    "chosen",
    [
        {"component": "docker"},
        {"tag": "build"},
        {"status": "unresolved"},
        {"chip": "310p"},
        {"version": "docker 18.09"},
    ],
)
def test_each_filter_narrows_browsing_and_searching(client, widget, make_case, query, chosen):
    make_case("A widget image", tags=["build"], affects={"docker": "<19", "chip_family": "310p"})
    page = page_of(client.get("/search/", query | chosen))
    not_ruled_out = ["The widget library is missing"] * bool({"chip", "version"} & {*chosen})
    assert titles(page) == ["A widget image", *not_ruled_out]
    if not_ruled_out:
        marks = [text_of(row.select_one(".badge")) for row in page.select(".case-rows li")]
        assert marks == ["Fits your versions", "Version fit unknown"]
        assert "known to fit: 1" in page.select_one(".tally").text
    assert [
        each["value"] for each in page.select("option[selected], [name=version]:not([value=''])")
    ] == [*chosen.values()]


def test_the_form_keeps_every_value_of_a_repeated_filter(client, widget):
    query = {"version": ["cann 8.0.RC2", "torch 2.1.0"], "component": ["cann", "docker"]}
    page = page_of(client.get("/cases/", query))
    chosen = [each["value"] for each in page.select("option[selected], [name=version]")]
    assert chosen == query["component"] + query["version"]


@pytest.mark.parametrize("path", ["/cases/?tag=x", "/search/?q=gear&tag=x"])
def test_paging_keeps_the_question_and_ends_at_the_last_page(client, make_case, monkeypatch, path):
    monkeypatch.setattr("kb.web.views.listing.PAGE_SIZE", 2)
    monkeypatch.setattr("kb.web.browsing.PAGE_SIZE", 2)
    for number in range(4):
        make_case(f"Gear {number}", tags=["x"] if number else [])
    first = page_of(client.get(path))
    second = page_of(client.get(path.partition("?")[0] + first.select_one("[rel=next]")["href"]))
    assert sorted(titles(first) + titles(second)) == ["Gear 1", "Gear 2", "Gear 3"]
    assert titles(page_of(client.get(f"{path}&page=99999999999"))) == titles(second)
    assert titles(page_of(client.get(f"{path}&page=x"))) == titles(first)
