from html import unescape

from hypothesis import given
from hypothesis import strategies as st

from kb.models import Case
from kb.search import search_cases
from kb.search.snippets import SNIPPET_LENGTH, Highlighter


def first_hit(query, **options):
    return search_cases(query, **options).hits[0]


def test_whole_words_and_parts_of_names_are_marked(make_case):
    make_case("Input to torch_npu fails in rtSetDevice on the NPU")
    assert first_hit("torch-npu devices").title_html == (
        "Input to <mark>torch_npu</mark> fails in rtSet<mark>Device</mark> on the <mark>NPU</mark>"
    )


def test_chinese_is_marked_in_the_readers_language(make_case):
    make_case("Out of memory", translations={"zh-hans": {"title": "预热时显存不足"}})
    assert first_hit("显存不足", language="zh-hans").title_html == "预热时<mark>显存不足</mark>"


def test_slang_is_marked_as_the_case_puts_it(make_case):
    make_case("The job hangs")
    assert first_hit("卡死了").title_html == "The job <mark>hangs</mark>"


def test_the_other_language_is_shown_when_only_it_has_the_words(make_case):
    make_case("Late", symptom="It crawls.", translations={"zh-hans": {"symptom": "推理缓慢"}})
    assert first_hit("缓慢", language="en").snippet_html == "推理<mark>缓慢</mark>"


def test_the_snippet_is_the_place_where_the_words_are(make_case):
    make_case(
        "Slow",
        symptom="It crawls.",
        resolution="Wait. " * 80 + "Set **jit_compile** off. " + "Wait. " * 80,
    )
    hit = first_hit("jit_compile")
    assert " Set <mark>jit_compile</mark> off. " in hit.snippet_html
    assert hit.snippet[0] == hit.snippet[-1] == "…"
    assert len(hit.snippet) <= SNIPPET_LENGTH + 2


def test_a_cases_text_never_becomes_markup(make_case):
    make_case("<script>alert & amp</script>", logs=["RuntimeError: <img src=x onerror=boom>"])
    hit = first_hit("amp onerror")
    assert hit.title_html == "&lt;script&gt;alert &amp; <mark>amp</mark>&lt;/script&gt;"
    assert hit.snippet_html == "RuntimeError: &lt;img src=x <mark>onerror</mark>=boom&gt;"


def test_marking_changes_no_character(make_case):
    case = Case.objects.get(pk=make_case().pk)

    @given(st.text("ab İß<&_-昇腾", max_size=30))
    def check(title):
        case.title = title
        marked = Highlighter({"a", "ab", "i", "昇腾"}, "en").hit(case).title_html
        assert unescape(marked.replace("<mark>", "").replace("</mark>", "")) == title

    check()
