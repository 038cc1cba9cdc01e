import pytest
from bs4 import BeautifulSoup

from benchmarks.markup import SHAPES
from kb.markup import linked_slugs, render_markdown


def rendered(text):
    return BeautifulSoup(render_markdown(text), "html.parser")


@pytest.mark.parametrize(
    "text",
    ["<script>alert(1)</script>", "pip install -i <your index>", "![x](https://example.org/x)"],
)
def test_tags_and_images_stay_text(text):
    page = rendered(text)

    assert (page.text, [tag.name for tag in page.find_all()]) == (text, ["p"])


def test_a_script_address_is_no_link():
    assert "javascript" not in render_markdown("[x](javascript:alert(1))")


@pytest.mark.parametrize("indent", ["   ", "    "])
def test_steps_keep_their_code_as_on_github(indent):
    text = f"Do this:\n1. Look\n{indent}```bash\n{indent}ls <dir>\n{indent}```\n2. Mend\n{indent}- gently"

    first, second = rendered(text).select("ol > li")

    assert first.select_one(".codehilite").text == "ls <dir>\n"
    assert second.select_one("ul > li").text == "gently"


def test_a_case_link_is_one_only_outside_code():
    text = "See [[libatb-missing]], not `[[gpu]]`.\n\n```\n[[npu]]\n```"

    assert [link["data-case"] for link in rendered(text).select("a")] == ["libatb-missing"]
    assert linked_slugs(text) == ["libatb-missing"]


@pytest.mark.parametrize(
    "shape",
    [
        "a wide table of short rows",
        "links that never close",
        "links with a stray quote",
        "links between false fences",
        "a repeated reference",
    ],
)
def test_what_would_cost_far_more_than_its_size_is_shown_as_typed(shape):
    assert rendered(SHAPES[shape]).select_one("pre").text.strip() == SHAPES[shape].strip()
    assert rendered("- *next*").select_one("ul > li > em")


def test_a_long_table_and_many_links_are_rendered():
    rows = "| [310P](https://example.org/a) | [guide] | a \\| b |\n" * 250
    page = rendered(f"| a | b | c |\n|-|-|-|\n{rows}\n[guide]: https://example.org/b")

    assert len(page.select("td > a")) == 500
    assert page.select("td")[-1].text == "a | b"


@pytest.mark.parametrize(
    ("language", "is_coloured"), [("sh", True), ("C++", True), ("perl", False)]
)
def test_only_languages_with_a_known_cost_are_coloured(language, is_coloured):
    page = rendered(f"```{language}\nif x\n```")

    assert (page.text.strip(), bool(page.select(".k"))) == ("if x", is_coloured)
