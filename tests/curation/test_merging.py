import pytest

from kb.curation import confirmed_versions, record_feedback
from kb.curation.merging import merged_record
from kb.matching import match_log
from kb.models import Case
from tests.curation.logs import ANOTHER_FAILURE, CAUSE, PHRASE
from tests.curation.visitor import CASES


@pytest.fixture
def twins(make_gearbox, make_case):
    kept = make_gearbox(tags=["a"], related=["twin"], cause="Kept words.")
    twin = make_case(
        "Twin",
        signature={"all": ["sprocket manifest"]},
        logs=[ANOTHER_FAILURE],
        tags=["a", "b"],
        cause="Other words.",
        resolution="The twin's fix.",
        resolution_status="confirmed",
        translations={"zh-hans": {"title": "链轮"}},
    )
    return kept, twin


def merge_page(curator, cases):
    return curator.open(CASES).act("merge_selected", *cases)


def test_the_kept_case_answers_both_logs_and_fills_its_blanks(curator, twins):
    merge_page(curator, twins).press("Merge")
    case = Case.objects.get()
    assert [match_log(log).matches[0].case for log in (CAUSE, ANOTHER_FAILURE)] == [case, case]
    assert (case.log_texts, case.tags, case.related) == ([CAUSE, ANOTHER_FAILURE], ["a", "b"], [])
    assert (case.cause, case.resolution) == ("Kept words.", "The twin's fix.")
    assert (case.resolution_status, case.text("zh-hans").title) == ("confirmed", "链轮")


def test_every_address_of_the_duplicate_leads_to_the_kept_case(curator, client, twins):
    kept, twin = twins
    curator.edit(twin).save(slug="renamed")
    merge_page(curator, twins).press("Merge")
    for path in ("/cases/twin/", "/cases/renamed/", f"/c/{twin.pk}/"):
        assert client.get(path).url == "/cases/gearbox/"
    assert f"merged into: {kept.title}" in curator.edit(twin).text()


def test_feedback_moves_and_a_reader_who_voted_on_both_counts_once(curator, twins):
    kept, twin = twins
    record_feedback(kept, "not_fixed", {}, "both")
    record_feedback(twin, "fixed", {"cann": "8.0.RC2"}, "both")
    record_feedback(twin, "fixed", {"cann": "8.0.RC2"}, "one")
    merge_page(curator, twins).press("Merge")
    assert (kept.feedback.count(), confirmed_versions(kept)) == (2, [({"cann": "8.0.RC2"}, 2)])


def test_the_curator_chooses_which_case_to_keep(curator, twins):
    merge_page(curator, twins).press("Keep this one instead").press("Merge")
    assert Case.objects.get().slug == "twin"


def test_a_published_case_is_never_merged_into_a_draft(curator, make_case):
    draft, published = make_case("Draft", state="draft"), make_case("Published")
    curator.open(f"{CASES}merge/?case={draft.pk}&case={published.pk}&keep={draft.pk}").press(
        "Merge"
    )
    assert Case.objects.get() == published


def test_a_signature_that_would_miss_an_example_must_be_mended_first(
    curator, make_gearbox, make_case
):
    kept = make_gearbox()
    twin = make_case(signature={"all": ["sprocket", "tooth profile"]}, logs=[ANOTHER_FAILURE])
    page = merge_page(curator, [kept, twin]).press("Merge")
    assert "misses its own example 2" in page.text("[role=alert]")
    assert Case.objects.count() == 2
    page.press("Merge", {"signature-all": "", "signature-any": f"{PHRASE}\ntooth profile"})
    assert Case.objects.get().signature == {"any": [PHRASE, "tooth profile"]}


def test_a_duplicate_that_was_edited_meanwhile_stops_the_merge(curator, colleague, twins):
    page = merge_page(curator, twins)
    colleague.edit(twins[1]).save(symptom="New.")
    assert "Someone has changed it" in page.press("Merge").text("[role=alert]")
    assert Case.objects.count() == 2


def test_one_case_alone_cannot_be_merged(curator, make_case):
    assert "Choose from 2" in merge_page(curator, [make_case()]).text(".error")


@pytest.mark.parametrize(
    ("first", "second", "required", "choices"),
    [
        ({"all": ["a", "b"]}, {"all": ["a"], "any": ["c", "d"]}, ["a"], ["b", "c", "d"]),
        ({"all": ["a", "b"]}, {"all": ["a"]}, ["a"], []),
        ({}, {"any": ["c"]}, [], ["c"]),
    ],
)
def test_the_merged_signature_holds_wherever_either_did(
    make_case, first, second, required, choices
):
    cases = make_case("One", signature=first), make_case("Two", signature=second)
    signature = merged_record(cases[0], cases[1:])["signature"]
    assert (signature.get("all", []), signature["any"]) == (required, choices)


def cann(*versions):
    return {"cann": versions[0] if len(versions) == 1 else list(versions)}


@pytest.mark.parametrize(
    ("other", "fixed_in"),
    [
        ({}, cann("8.0.RC2")),
        ({"fixed_in": cann("8.1.RC1")}, cann("8.1.RC1")),
        ({"fixed_in": cann("7.0.0")}, cann("8.0.RC2")),
        ({"fixed_in": cann("8.0.RC2.2", "8.1.RC1")}, cann("8.0.RC2.2", "8.1.RC1")),
        ({"fixed_in": {"torch_npu": "2.3.1"}}, {}),
        ({"affects": cann("<8.0.RC2")}, cann("8.0.RC2")),
        ({"affects": cann(">8.1.RC1, <8.3.RC1")}, {}),
        ({"affects": cann("8.2.*")}, {}),
        ({"affects": cann(">=7.0")}, {}),
        ({"seen_on": [cann("8.0.RC3")]}, {}),
        ({"logs": [{"text": CAUSE, "environment": cann("8.0.RC3")}]}, {}),
    ],
)
def test_nobody_is_newly_told_that_their_version_has_the_fix(make_case, other, fixed_in):
    cases = make_case("One", fixed_in=cann("8.0.RC2")), make_case("Two", **other)
    for kept, duplicate in (cases, cases[::-1]):
        assert merged_record(kept, [duplicate])["fixed_in"] == fixed_in


@pytest.mark.parametrize(
    ("other", "affects"),
    [
        ({}, {"cann": "<8.0", "chip_family": "a2"}),
        ({"affects": cann(">=8.1")}, cann("<8.0", ">=8.1")),
        ({"seen_on": [cann("8.2.RC1")]}, cann("<8.0", "8.2.RC1") | {"chip_family": "a2"}),
    ],
)
def test_the_merged_case_affects_whomever_either_did(make_case, other, affects):
    kept = make_case("One", affects={"cann": "<8.0", "chip_family": "a2"})
    assert merged_record(kept, [make_case("Two", **other)])["affects"] == affects


def test_both_fixes_are_kept_and_one_does_not_confirm_the_other(curator, make_case):
    kept = make_case(
        "One",
        resolution="Restart.",
        resolution_status="confirmed",
        translations={"zh-hans": {"resolution": "重启。"}},
    )
    merge_page(curator, [kept, make_case("Two", resolution="Upgrade.")]).press("Merge")
    case = Case.objects.get()
    assert (case.resolution, case.resolution_status) == ("Restart.\n\n---\n\nUpgrade.", "suggested")
    assert case.text("zh-hans").resolution == "重启。\n\n---\n\nUpgrade."
    assert "<hr" in case.html().resolution


def test_the_preview_shows_all_that_is_left_behind(curator, make_gearbox, make_case):
    kept = make_gearbox(cause="Kept words.", fixed_in=cann("8.0.RC2"))
    twin = make_case(
        "Twin",
        kind="harmless",
        cause="Other words.",
        signature={"all": ["sprocket", "tooth profile"]},
        fixed_in={"torch_npu": "2.3.1"},
    )
    page = merge_page(curator, [kept, twin])
    assert page.text(".losses del") == (
        "Twin Other words. Harmless message sprocket tooth profile torch_npu: 2.3.1"
    )
    assert "does not cover this case's" in page.text(".losses .warn")
    assert page.text("#changes del") == "cann: 8.0.RC2"
    widened = {"signature-all": "", "signature-any": f"{PHRASE}\ntooth profile"}
    assert not page.press("Update the preview", widened).html.select(".losses .warn")
    assert Case.objects.count() == 2


def test_a_merge_that_changes_no_field_is_in_the_history_too(curator, make_gearbox):
    kept = make_gearbox()
    merge_page(curator, [kept, make_gearbox(slug="twin")]).press("Merge")
    assert "curator · Merged twin into gearbox" in curator.history(kept).text()


def test_a_second_try_at_a_merge_takes_in_what_stopped_the_first(curator, colleague, twins):
    page = merge_page(curator, twins)
    colleague.edit(twins[1]).save(resolution="A better fix.")
    page.press("Merge").press("Merge")
    assert Case.objects.get().resolution == "A better fix."
