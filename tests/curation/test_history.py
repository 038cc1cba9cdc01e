from kb.matching import match_log
from kb.models import Case
from kb.records import create_cases, to_record
from tests.curation.logs import ANOTHER_FAILURE, CAUSE
from tests.curation.visitor import CASES

REWRITTEN = {
    "signature-all": "sprocket manifest",
    "logs-0-text": ANOTHER_FAILURE,
    "translations-0-title": "链轮",
    "reason": "It was the sprocket",
}


def test_history_shows_the_author_the_note_and_what_changed(curator, make_gearbox):
    case = make_gearbox(cause="The table is short.")
    curator.edit(case).save(REWRITTEN, cause="The table is long.")
    newest = ".card:first-of-type"
    page = curator.history(case)
    assert "curator · It was the sprocket" in page.text(newest)
    assert page.text(f"{newest} .label") == "Cause Signature (all) Example logs Translations"
    assert page.text(f"{newest} mark").startswith("short long")
    assert "链轮" in page.text(f"{newest} ins")
    assert CAUSE in page.text(f"{newest} del")


def test_going_back_restores_signature_examples_and_translations(curator, make_gearbox):
    case = make_gearbox()
    curator.edit(case).save(REWRITTEN)
    assert match_log(CAUSE).verdict == "none"
    curator.history(case).press("Go back")
    assert to_record(Case.objects.get()) == to_record(case)
    assert match_log(CAUSE).verdict == "match"
    assert case.history.first().history_change_reason == "Went back to revision 1"


def test_going_back_leaves_a_case_published(curator, make_gearbox):
    case = make_gearbox(state="draft")
    curator.edit(case).press("Publish", {"cause": "Later."})
    curator.history(case).press("Go back")
    assert Case.objects.published().get().cause == ""


def test_a_version_that_could_not_be_published_opens_in_the_editor(curator, make_gearbox):
    case = make_gearbox(state="draft", signature={"all": ["flywheel is loose"]})
    curator.edit(case).press("Publish", REWRITTEN)
    page = curator.history(case).press("Go back")
    assert "Not saved yet. The signature misses its own example" in page.text("[role=alert]")
    assert page.value("signature-all") == "flywheel is loose"
    assert Case.objects.get().revision == 2


def test_the_last_version_on_a_page_is_compared_with_the_one_before(curator, make_case):
    case = make_case()
    for number in range(21):
        case.cause = f"Try {number}"
        case.save()
    page = curator.history(case)
    assert page.text(".card:last-of-type :is(del, ins)") == "Try 0 Try 1"
    assert "Revision 1 " in curator.open(f"{CASES}{case.pk}/history/?page=2").text()


def test_a_deleted_case_comes_back_as_a_draft_at_its_old_address(curator, make_gearbox):
    case = make_gearbox()
    curator.open(f"{CASES}{case.pk}/delete/").press("Yes")
    assert "curator" in curator.open(f"{CASES}deleted/").text(".rows")
    curator.edit(case).press("Restore")
    assert to_record(Case.objects.get(pk=case.pk)) == to_record(case) | {"state": "draft"}
    assert "No case has been deleted." in curator.open(f"{CASES}deleted/").text()


def test_a_name_stays_in_the_history_when_its_account_is_deleted(curator, colleague, make_gearbox):
    edited, imported = make_gearbox(), Case(slug="imported", title="Imported")
    colleague.edit(edited).save(cause="Theirs.")
    create_cases([imported], author=colleague.user)
    colleague.user.delete()
    assert all("· colleague" in curator.history(case).text() for case in (edited, imported))


def test_a_case_that_was_deleted_twice_is_listed_once(curator, make_gearbox):
    case = make_gearbox()
    curator.open(f"{CASES}{case.pk}/delete/").press("Yes")
    curator.edit(case).press("Restore")
    curator.open(f"{CASES}{case.pk}/delete/").press("Yes")
    assert curator.open(f"{CASES}deleted/").text(".rows").count(case.title) == 1
