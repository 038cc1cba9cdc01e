import json

import pytest
from django.core.management import CommandError

from kb.exchange.reading import FORMATS
from kb.models import Case, CaseAlias, PackCase
from kb.records import CaseRecord, save_case, to_record
from tests.exchange.samples import FULL


def edit(slug="gearbox", **fields):
    case = Case.objects.get(slug=slug)
    vars(case).update(fields)
    save_case(case)


def stored():
    return to_record(Case.objects.get(slug="gearbox"))


@pytest.fixture(params=["marked", "first release"])
def export(commands, request):
    """Gives the exported record. The first release wrote no mark."""
    commands.load("start.json", FULL)

    def exported():
        record = json.loads(commands.run("export_cases"))
        return record if request.param == "marked" else stored()

    return exported


LATER = [{"cause": "Newer"}, {"state": "archived"}, {"tags": []}, {"translations": {}}]


@pytest.mark.parametrize("later", LATER)
@pytest.mark.parametrize("own", [{}, {"title": "Mine"}])
def test_an_older_export_undoes_nothing_and_the_rest_is_saved(commands, export, later, own):
    older = export()
    edit(**later)
    output = commands.load("old.json", [older | own, {"title": "New"}])
    assert "conflict gearbox: It would undo a later change to" in output
    assert output.endswith("1 added, 0 updated, 0 unchanged, 1 left out as a conflict.\n")
    assert stored() == FULL | later


@pytest.mark.parametrize("file_format", FORMATS)
def test_every_format_carries_the_mark(commands, file_format):
    commands.load("a.json", FULL)
    edit(state="archived")
    older = commands.export(file_format)
    edit(state="published")
    assert "conflict gearbox" in commands.load(f"old.{file_format}", older)


@pytest.mark.parametrize(
    ("options", "result"),
    [
        (["--take", "gearbox"], {"title": "Mine"}),
        (["--conflicts", "take"], {"title": "Mine"}),
        (["--merge", "gearbox"], {"title": "Mine", "cause": "Newer"}),
        (["--conflicts", "take", "--skip", "gearbox"], {"cause": "Newer"}),
    ],
)
def test_a_conflict_is_taken_merged_or_left_out(commands, export, options, result):
    older = export()
    edit(cause="Newer")
    commands.load("old.json", older | {"title": "Mine"}, *options)
    assert stored() == FULL | result


def test_the_same_cell_edited_on_both_sides_is_a_conflict(commands, export):
    older = export()
    edit(cause="The firmware wrote half of it.")
    assert "conflict" in commands.load("old.json", older | {"cause": f"{FULL['cause']} Often."})


def test_export_edit_import_needs_no_choice_even_when_the_file_is_edited_again(commands, export):
    edit(cause="Newer")
    record = export()
    for cause in ("Newer, and mine", "Newer still"):
        assert "1 updated, 0 unchanged." in commands.load("mine.json", record | {"cause": cause})


def test_a_fresh_export_may_go_back_to_an_earlier_value_but_not_twice(commands):
    commands.load("a.json", FULL)
    edit(state="archived")
    record = json.loads(commands.run("export_cases")) | {"state": "published"}
    assert "1 updated" in commands.load("b.json", record)
    edit(state="archived")
    assert "conflict" in commands.load("b.json", record)
    assert "1 updated" in commands.load("c.csv", "slug,state\ngearbox,published")


def test_a_deleted_case_comes_back_only_when_taken_and_then_as_itself(commands, export):
    older, case_id = export(), Case.objects.get().pk
    Case.objects.get().delete()
    assert "bring back a deleted case" in commands.load("old.json", older | {"title": "Mine"})
    assert not Case.objects.exists()
    commands.load("old.json", older, "--take", "gearbox")
    assert (Case.objects.get().pk, stored()) == (case_id, FULL)


def test_a_new_case_may_have_a_deleted_ones_slug(commands):
    commands.load("a.json", FULL)
    Case.objects.get().delete()
    assert "1 added" in commands.load("b.json", {"slug": "gearbox", "title": "Oil leaks"})


@pytest.mark.parametrize("is_merged", [False, True])
def test_a_renamed_or_merged_case_is_a_conflict_that_names_its_slug(
    commands, export, make_case, is_merged
):
    older = export()
    if is_merged:
        Case.objects.get().delete()
        CaseAlias.objects.create(slug="gearbox", case=make_case(slug="gears"))
    else:
        case = Case.objects.get()
        case.slug = "gears"
        save_case(case)
    assert "is the case gears now" in commands.load("old.json", older, "--conflicts", "take")
    assert Case.objects.get().slug == "gears"


def test_a_choice_for_no_record_is_refused(commands):
    with pytest.raises(CommandError, match="No record has the slug gaerbox"):
        commands.load("a.json", FULL, "--skip", "gaerbox")
    assert not Case.objects.exists()


def test_an_exported_record_is_still_one_that_the_api_takes(commands):
    commands.load("a.json", FULL)
    record = json.loads(commands.run("export_cases"))
    assert CaseRecord().run_validation(record) == CaseRecord().run_validation(FULL)


@pytest.mark.parametrize(
    "titles", [("C++ build fails", "C build fails"), ("Exit -9", "Exit 9"), ("C# 失败", "C 失败")]
)
@pytest.mark.parametrize("together", [False, True])
def test_titles_with_one_slug_stay_apart_in_any_order(commands, titles, together):
    records = [{"title": title, "cause": "The same."} for title in titles]
    for each in [records] if together else records:
        commands.load("a.json", each)
    assert sorted(Case.objects.values_list("title", flat=True)) == sorted(titles)
    assert "2 unchanged" in commands.load("b.json", records[::-1])


@pytest.fixture
def pack_export(commands):
    """Another portal's export of a pack's case, which this portal has not seen."""
    commands.load("a.json", FULL)
    record = json.loads(commands.run("export_cases")) | {"pack": "gears"}
    Case.objects.all().delete()
    Case.history.all().delete()
    return record


def test_a_packs_case_from_another_portal_is_not_this_ones_own(commands, pack_export):
    commands.load("a.json", [pack_export, {"title": "Ours"}])
    assert json.loads(commands.run("export_cases", "--own"))["title"] == "Ours"
    assert json.loads(commands.run("export_cases").splitlines()[0]) == pack_export
    commands.load("b.json", pack_export | {"cause": "Edited"})
    assert len(commands.run("export_cases", "--own").splitlines()) == 2


def test_another_edition_of_a_packs_case_changes_nothing(commands, pack_export, make_case):
    case = make_case(slug="gearbox", cause="The newer pack's")
    PackCase.objects.create(slug="gearbox", pack="gears", case_id=case.pk, record=to_record(case))
    save_case(case)
    assert "1 unchanged" in commands.load("a.json", pack_export)
    assert "another edition" in commands.errors
    assert not Case.objects.own()
