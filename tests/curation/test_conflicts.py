import pytest

from kb.curation.editing import change_case
from kb.models import Case
from kb.records import EditConflictError
from tests.curation.logs import OTHER_REPORTER
from tests.curation.visitor import CASES


def test_the_later_editor_is_stopped_and_then_saves_both_edits(curator, colleague, make_gearbox):
    case = make_gearbox()
    page = curator.edit(case)
    colleague.edit(case).save({"cause": "Theirs.", "logs-1-text": OTHER_REPORTER})
    page = page.save({"resolution": "Mine.", "translations-0-title": "齿轮箱"})
    assert "colleague changed this case" in page.text("#conflict")
    assert "You both" not in page.text("#conflict")
    assert Case.objects.get().resolution == ""
    page.save()
    case.refresh_from_db()
    assert (case.cause, case.resolution, len(case.logs)) == ("Theirs.", "Mine.", 2)
    assert case.translations == {"zh-hans": {"title": "齿轮箱"}}


def test_a_field_that_both_changed_is_named_and_shown_both_ways(curator, colleague, make_gearbox):
    case = make_gearbox()
    page = curator.edit(case)
    colleague.edit(case).save(cause="Theirs.")
    page = page.press("Try and preview", {"cause": "Mine."}).save()
    assert "You both changed: cause." in page.text("#conflict")
    assert (page.text("#conflict ins"), page.value("cause")) == ("Theirs.", "Mine.")


def test_emptying_a_field_survives_a_conflict(curator, colleague, make_gearbox):
    case = make_gearbox(tags=["old"])
    page = curator.edit(case)
    colleague.edit(case).save(cause="Theirs.")
    page.save(tags="").save()
    assert Case.objects.get().tags == []


def test_text_typed_into_a_case_that_was_deleted_meanwhile_is_kept(curator, make_gearbox):
    case = make_gearbox()
    page = curator.edit(case)
    case.delete()
    page = page.save(cause="Mine.")
    assert "deleted or merged while you edited" in page.text("[role=alert]")
    assert not Case.objects.exists()
    page.save()
    assert Case.objects.get().cause == "Mine."


def test_a_change_between_reading_and_writing_is_noticed(curator, make_gearbox):
    stale = make_gearbox()
    change_case(stale, {"cause": "First."}, author=curator.user)
    with pytest.raises(EditConflictError):
        change_case(stale, {"symptom": "Second."}, author=curator.user)


def test_a_draft_changed_since_the_list_was_shown_is_not_published(curator, contributor, make_case):
    seen, changed = make_case("Seen", state="draft"), make_case("Changed", state="draft")
    page = curator.open(CASES)
    contributor.edit(changed).save(resolution="Not yet read by a curator.")
    assert "Changed was not changed" in page.act("publish", seen, changed).text(".error")
    assert list(Case.objects.published()) == [seen]


def test_going_back_does_not_undo_a_change_that_was_not_shown(curator, colleague, make_gearbox):
    case = make_gearbox()
    curator.edit(case).save(cause="Second.")
    page = curator.history(case)
    colleague.edit(case).save(cause="Third.")
    assert "Someone has changed it" in page.press("Go back").text(".error")
    assert Case.objects.get().cause == "Third."


def test_translations_are_joined_box_by_box(curator, colleague, make_gearbox):
    case = make_gearbox(translations={"zh-hans": {"title": "齿轮箱", "cause": "旧"}})
    page = curator.edit(case)
    german = {"translations-1-language": "de", "translations-1-title": "Getriebe"}
    colleague.edit(case).save(
        {"translations-0-title": "他们的", "translations-0-cause": "甲"} | german
    )
    page = page.save({"translations-0-resolution": "我的", "translations-0-cause": "乙"})
    assert "You both changed: translations (zh-hans) › cause." in page.text("#conflict")
    page.save()
    assert Case.objects.get().translations == {
        "de": {"title": "Getriebe"},
        "zh-hans": {"title": "他们的", "cause": "乙", "resolution": "我的"},
    }


def test_examples_are_joined_one_by_one(curator, colleague, make_case):
    case = make_case(logs=["one", "two", "three", "four"])
    page = curator.edit(case)
    colleague.edit(case).save({"logs-0-remove": "on", "logs-4-text": "theirs"})
    mine = {"logs-1-remove": "on", "logs-2-remove": "on", "logs-3-source": "a forum"}
    page = page.save(mine)
    assert "You both" not in page.text("#conflict")
    page.save()
    assert Case.objects.get().logs == [{"text": "four", "source": "a forum"}, {"text": "theirs"}]


def test_removing_a_translation_that_another_has_changed_is_named(curator, colleague, make_case):
    case = make_case(translations={"zh-hans": {"title": "旧"}})
    page = curator.edit(case)
    colleague.edit(case).save({"translations-0-title": "新"})
    page = page.save({"translations-0-remove": "on"})
    assert "You both changed: translations (zh-hans)." in page.text("#conflict")
