"""A restored case and an undone merge have all that they had."""

import pytest
from django.core.management import call_command

from kb.curation import record_feedback, send_to_curators
from kb.curation.attention import mark_reviewed
from kb.curation.closing import assign_entry
from kb.matching import match_log
from kb.models import Case, CaseAlias, Feedback, InboxEntry, Review
from kb.records import to_record
from tests.curation.logs import ANOTHER_FAILURE, CAUSE
from tests.curation.visitor import CASES


def everything():
    return (
        [(case.pk, case.created_at, to_record(case)) for case in Case.objects.all()],
        sorted(Feedback.objects.values_list("case", "voter", "outcome", "given_at", "environment")),
        sorted(CaseAlias.objects.values_list("slug", "case", "former_id")),
        sorted(Review.objects.values_list("case", "reviewed_at")),
        sorted(InboxEntry.objects.values_list("pk", "case", "status")),
    )


def merge(curator, kept, *duplicates):
    cases = "".join(f"&case={each.pk}" for each in (kept, *duplicates))
    return curator.open(f"{CASES}merge/?keep={kept.pk}{cases}").press("Merge")


@pytest.fixture
def twins(curator, make_gearbox, make_case):
    kept = make_gearbox(resolution="Copy it.", fixed_in={"cann": "8.0.RC2"}, tags=["a"])
    twin = make_case(
        "Twin",
        signature={"all": ["sprocket manifest"]},
        logs=[ANOTHER_FAILURE],
        resolution="Name the profile.",
        fixed_in={"cann": "8.1.RC1"},
        tags=["b"],
    )
    curator.edit(twin).save(slug="renamed")
    for case, voter in ((kept, "first"), (twin, "first"), (twin, "second"), (kept, "second")):
        record_feedback(case, "fixed", {"cann": f"8.{case.pk}.0"}, voter)
    mark_reviewed([twin.pk])
    send_to_curators(ANOTHER_FAILURE, {})
    assign_entry(InboxEntry.objects.get().pk, twin)
    return kept, twin


@pytest.mark.parametrize("whose_history", [0, 1])
def test_undoing_a_merge_puts_everything_back(curator, twins, make_case, whose_history):
    third = make_case("Third", state="archived")
    record_feedback(third, "not_fixed", {}, "first")
    before = everything()
    merge(curator, *twins, third)
    assert Case.objects.count() == 1
    curator.history(twins[whose_history]).press("Undo the merge")
    assert everything() == before
    assert [match_log(log).matches[0].case for log in (CAUSE, ANOTHER_FAILURE)] == list(twins)


def test_edits_and_votes_since_a_merge_outlast_its_undoing(curator, twins):
    kept, _twin = twins
    merge(curator, *twins).save(cause="Later.", resolution="Rewritten.", tags="a, b, c")
    record_feedback(kept, "not_fixed", {}, "first")
    page = curator.history(kept).press("Undo the merge")
    kept.refresh_from_db()
    assert (kept.cause, kept.resolution, kept.tags) == ("Later.", "Rewritten.", ["a", "c"])
    assert (kept.log_texts, kept.fixed_in) == ([CAUSE], {"cann": "8.0.RC2"})
    assert sorted(kept.feedback.values_list("outcome", flat=True)) == ["fixed", "not_fixed"]
    assert "left as they are: resolution" in page.text(".warning")


def test_merges_are_undone_from_the_last_to_the_first(curator, twins, make_case):
    last = make_case("Last")
    before = everything()
    merge(curator, *twins)
    merge(curator, last, twins[0])
    assert "Undo the merge" not in curator.history(twins[1]).text()
    for case in twins:
        curator.history(case).press("Undo the merge")
    assert everything() == before


def test_a_contributor_cannot_undo_a_merge(curator, contributor, twins):
    merge(curator, *twins)
    assert contributor.post(f"{CASES}{twins[1].pk}/unmerge/", {}).status == 403


@pytest.mark.parametrize("route", ["admin", "api"])
def test_a_restored_case_has_its_votes_and_addresses(curator, client, twins, route):
    kept, twin = twins
    merge(curator, *twins)
    before = everything()
    if route == "admin":
        curator.open(f"{CASES}{kept.pk}/delete/").press("Yes")
    else:
        assert curator.client.delete("/api/v1/cases/gearbox/").status_code == 204
    curator.history(kept).press("Restore").press("Publish")
    assert everything() == before
    for path in ("/cases/twin/", "/cases/renamed/", f"/c/{twin.pk}/"):
        assert client.get(path).url == "/cases/gearbox/"


def test_a_case_that_an_import_brings_back_has_them_too(curator, twins, tmp_path):
    export, before = tmp_path / "cases.json", everything()
    call_command("export_cases", "--output", export)
    curator.open(f"{CASES}{twins[1].pk}/delete/").press("Yes")
    call_command("import_cases", export, "--take", "renamed")
    assert everything()[1:] == before[1:]


def test_a_case_whose_address_was_taken_comes_back_under_another(curator, twins, make_case):
    kept, _twin = twins
    curator.open(f"{CASES}{kept.pk}/delete/").press("Yes")
    make_case(slug="gearbox")
    page = curator.history(kept).press("Restore")
    assert "addresses meanwhile: gearbox" in page.text(".warning")
    assert Case.objects.get(pk=kept.pk).feedback.count() == 2
