import pytest

from kb.admin.boxes import ROWS, SINGLE
from kb.models import Case
from kb.records import RECORD_FIELDS, to_record
from tests.curation.logs import CAUSE, OTHER_REPORTER, PHRASE
from tests.curation.visitor import CASES

TYPED = {
    "title": "Gearbox",
    "slug": "gearbox",
    "kind": "harmless",
    "symptom_only": "true",
    "general": "true",
    "captures": "gear {gear} is stuck",
    "state": "published",
    "language": "en",
    "component": "CANN",
    "symptom": "It stops.",
    "cause": "A *short* table.",
    "resolution": "1. Copy it.\r\n2. Run again.",
    "resolution_status": "confirmed",
    "signature-all": f"{PHRASE}\r\n\r\n",
    "signature-any": "at entry\r\nat row",
    "signature-none": "sprocket",
    "logs-0-text": CAUSE,
    "logs-0-source": "a forum",
    "logs-0-environment": "Python 3.10，torch-npu==2.1.0",
    "affects": "cann>=8.0.RC1, <8.1.RC1\r\nchip_family：a2\r\nchip_family: a3",
    "fixed_in": "CANN 8.1.RC1",
    "seen_on": "cann: 8.0.RC2; python: 3.10\r\nchip: Atlas 800I A2",
    "phrasings": "it grinds, then stops\r\n齿轮卡住了\r\n齿轮卡住了",
    "tags": "install、动态库, install",
    "related": "one, two",
    "sources": "https://example.org/1 The first report\r\nhttps://example.org/2",
    "translations-0-title": "齿轮箱",
}
STORED = {
    "slug": "gearbox",
    "title": "Gearbox",
    "language": "en",
    "kind": "harmless",
    "symptom_only": True,
    "general": True,
    "captures": ["gear {gear} is stuck"],
    "state": "published",
    "component": "cann",
    "symptom": "It stops.",
    "cause": "A *short* table.",
    "resolution": "1. Copy it.\n2. Run again.",
    "resolution_status": "confirmed",
    "signature": {"all": [PHRASE], "any": ["at entry", "at row"], "none": ["sprocket"]},
    "logs": [
        {
            "text": CAUSE,
            "source": "a forum",
            "environment": {"python": "3.10", "torch_npu": "2.1.0"},
        }
    ],
    "affects": {"cann": ">=8.0.RC1, <8.1.RC1", "chip_family": ["a2", "a3"]},
    "fixed_in": {"cann": "8.1.RC1"},
    "seen_on": [{"cann": "8.0.RC2", "python": "3.10"}, {"chip": "Atlas 800I A2"}],
    "phrasings": ["it grinds, then stops", "齿轮卡住了"],
    "tags": ["install", "动态库"],
    "related": ["one", "two"],
    "sources": [
        {"url": "https://example.org/1", "title": "The first report"},
        "https://example.org/2",
    ],
    "translations": {"zh-hans": {"title": "齿轮箱"}},
}


def test_every_field_of_a_record_has_a_box():
    assert {name.partition("-")[0] for name in (*SINGLE, *ROWS)} == set(RECORD_FIELDS)


def test_what_a_curator_types_is_stored_as_a_file_would_give_it(curator):
    curator.open(f"{CASES}add/").save(TYPED)
    assert to_record(Case.objects.get()) == STORED


def test_saving_an_untouched_form_changes_nothing(curator, make_case):
    awkward = {"tags": ["a, b"], "logs": [f"50%\r100%\n{CAUSE}"], "seen_on": [{"chip": "910B, 8x"}]}
    case = make_case(**STORED | awkward)
    assert "was saved" in curator.edit(case).save().text()
    assert (Case.objects.get().revision, to_record(Case.objects.get())) == (1, to_record(case))


def test_examples_and_translations_are_added_and_removed(curator, make_case):
    case = make_case(**STORED)
    page = curator.edit(case).press("Try and preview", {"logs-1-text": OTHER_REPORTER})
    assert page.value("logs-2-text") == ""
    page.save({"logs-0-remove": "on", "translations-0-remove": "on"})
    case.refresh_from_db()
    assert (case.log_texts, case.translations) == ([OTHER_REPORTER], {})


@pytest.mark.parametrize(
    ("box", "text", "complaint"),
    [
        ("title", "", "may not be blank"),
        ("affects", "cann: >=9, <8", "No version is both"),
        ("affects", "8.0.RC1", "needs a component and a version"),
        ("fixed_in", "cann: >=8", "is not one version"),
        ("seen_on", "cann: 8.0, cann: 8.1", "one version of cann"),
        ("sources", "https://example.org\njavascript:alert(1)", "Entry 2: Enter an http"),
        ("signature-any", "***", "no word to look for"),
        ("slug", "not a slug", "slug"),
        ("language", "Chinese!", "not a language code"),
        ("resolution", "[" * 700, "Markdown may have"),
        ("logs-1-environment", "cann", "needs a component and a version"),
        ("translations-0-title", "长" * 301, "no more than 300"),
    ],
)
def test_a_mistake_is_named_at_its_box_and_the_text_is_kept(
    curator, make_case, box, text, complaint
):
    page = curator.edit(make_case(**STORED)).save({box: text, "cause": "Typed with care."})
    assert complaint in page.text(f"#problems-{box}")
    assert page.value(box) == text.replace("\n", "\r\n")
    assert page.value("cause") == "Typed with care."
    assert Case.objects.get().revision == 1


@pytest.mark.parametrize(
    ("language", "complaint"), [("zh-CN", "same language"), ("en", "needs another language")]
)
def test_a_translation_never_replaces_another_text(curator, make_case, language, complaint):
    typed = {"translations-1-language": language, "translations-1-title": "Again"}
    assert complaint in curator.edit(make_case(**STORED)).save(typed).text(".note.bad")


def test_a_taken_slug_is_refused(curator, make_case):
    make_case(slug="taken")
    page = curator.edit(make_case(slug="mine")).save(slug="taken")
    assert "Another case has the slug taken" in page.text("#problems-slug")


def test_a_drafts_slug_follows_its_title_until_it_is_published(curator, make_case):
    make_case("Better title")
    case = make_case("First title", state="draft")
    curator.edit(case).press("Publish", {"title": "Better title"})
    curator.edit(case).save(title="Third title", state="draft")
    curator.edit(case).save(title="Fourth title")
    case.refresh_from_db()
    assert (case.slug, case.title) == ("better-title-2", "Fourth title")


def test_saving_and_closing_returns_to_the_list_as_it_was(curator, make_case):
    url = f"{CASES}{make_case().pk}/change/?_changelist_filters=kind__exact%3Dfailure"
    assert curator.open(url).press("Save and close").url == f"{CASES}?kind__exact=failure"


def test_a_cases_text_never_becomes_markup(curator, make_case):
    markup = "<i id=injected>x</i>"
    case = make_case(markup, state="draft", symptom=markup, logs=[f"ValueError: {markup}"])
    saved = curator.edit(case).save(cause=markup, reason=markup)
    for page in (saved, curator.history(case), curator.open(CASES)):
        assert markup in page.text()
        assert not page.html.select("#injected")


def test_the_list_is_searched_by_translated_title_and_by_signature(curator, make_case):
    make_case(**STORED)
    make_case("Unrelated")
    for words in ("齿轮", "calibration"):
        assert curator.open(f"{CASES}?q={words}").text(".slug") == "gearbox"
