"""The index follows the database, and results are right while it is behind."""

import pytest
from django.core.management import call_command
from django.db import transaction

from kb.models import Case
from kb.packs import Pack, activate, active_packs
from kb.records import CaseRecord, apply_record, create_cases
from kb.search import Filters, index_is_current, search_cases, sync_index
from kb.search.syncing import open_index


def titles(query, **filters):
    results = search_cases(query, filters=Filters.of(filters))
    assert results.total == len(results.hits)
    return sorted(hit.case.title for hit in results.hits)


def test_a_save_and_a_deletion_are_indexed_when_they_commit(
    engine, make_case, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        case = make_case("Walrus")
    assert index_is_current()
    assert open_index()[0].count(["walrus"]) == {"walrus": 1}

    with django_capture_on_commit_callbacks(execute=True):
        case.delete()
    assert index_is_current()
    assert open_index()[0].count(["walrus"]) == {"walrus": 0}


def test_every_kind_of_change_shows_before_and_after_the_index_has_it(engine, make_case):
    names = ("kept", "edited", "drafted", "archived", "deleted")
    _, edited, drafted, archived, deleted = (make_case(f"Walrus {name}") for name in names)
    sync_index()
    edited.title, drafted.state, archived.state = "Penguin edited", "draft", "archived"
    for case in (edited, drafted, archived):
        case.save()
    deleted.delete()
    create_cases([apply_record(Case(), CaseRecord().run_validation({"title": "Walrus imported"}))])

    for is_current in (False, True):
        assert index_is_current() == is_current
        assert titles("walrus") == ["Walrus imported", "Walrus kept"]
        assert titles("pengiun") == ["Penguin edited"]
        assert search_cases("walrus", limit=1).total == 2
        sync_index()


def test_a_withdrawn_cases_word_is_not_offered_as_a_spelling_while_the_index_lags(
    engine, make_case
):
    secret, _ = make_case("Zeppelin"), make_case("An old docker mount")
    sync_index()
    secret.state = "draft"
    secret.save()

    results = search_cases("old docker mount zepelin")
    assert (results.total, results.corrected) == (1, "")


def test_an_index_of_changes_that_the_database_never_had_is_not_believed(engine, make_case):
    make_case("Walrus first")
    with transaction.atomic():
        make_case("Walrus lost")
        sync_index()
        transaction.set_rollback(True)
    assert not index_is_current()
    assert titles("walrus") == ["Walrus first"]

    make_case("Penguin instead")  # with the lost change's number
    assert not index_is_current()
    assert titles("penguin") == ["Penguin instead"]
    sync_index()
    assert index_is_current()
    assert (titles("lost"), titles("penguin")) == ([], ["Penguin instead"])


@pytest.mark.parametrize(
    "query", ["walrus", "海象迁徙", "WALRUS_tusk", "the walrus tusk zebra 海象"]
)
def test_of_too_many_cases_to_read_the_database_picks_those_with_the_words(
    make_case, monkeypatch, query
):
    monkeypatch.setattr("kb.search.unindexed.MAX_LOOSE_CASES", 2)
    monkeypatch.setattr("kb.search.unindexed.MAX_LIKELY_CASES", 2)
    for number in range(4):
        make_case(f"Penguin {number}")
    make_case("Wanted", cause="A walrus_tusk.", translations={"zh-hans": {"title": "海象迁徙"}})
    assert titles(query) == ["Wanted"]


def test_the_index_follows_the_packs_slang(engine, make_case):
    make_case("Walrus")
    sync_index()
    assert titles("海象") == []
    rule = "- {name: walrus, words: [walrus, 海象], samples: [一头海象]}"
    before = active_packs()
    activate([*before, Pack("zoo", {"rules/slang.yaml": rule.encode()})])
    try:
        for is_current in (False, True):
            assert (index_is_current(), titles("海象")) == (is_current, ["Walrus"])
            sync_index()
    finally:
        activate(before)
    assert (index_is_current(), titles("海象")) == (False, [])


def test_reindex_says_how_many_cases_it_indexed(engine, make_case, capsys):
    make_case("Walrus")
    make_case("Penguin", state="draft")
    call_command("reindex")
    assert capsys.readouterr().out == "Cases in the new search index: 1\n"
    assert index_is_current()
