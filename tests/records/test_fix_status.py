import pytest

from kb.models import Case
from kb.records import apply_record


@pytest.mark.parametrize("status", ["suggested", "confirmed"])
@pytest.mark.parametrize("state", ["published", "archived"])
def test_readers_get_no_fix_status_over_an_empty_fix(make_case, state, status):
    draft = make_case(state="draft", resolution_status=status)
    assert draft.resolution_status == status
    assert apply_record(draft, {"state": state}).resolution_status == "unresolved"


def test_emptying_a_fix_takes_its_status_away(make_case):
    case = make_case(resolution="Mend it.", resolution_status="confirmed")
    assert apply_record(case, {"resolution": ""}).resolution_status == "unresolved"


def test_a_fix_that_only_a_translation_has_is_shown_to_everyone(make_case):
    make_case(translations={"zh-hans": {"resolution": "重启。"}})
    case = Case.objects.get()
    assert (case.resolution_status, case.html("en").resolution.strip()) == (
        "suggested",
        "<p>重启。</p>",
    )
