"""The migration that corrects what the first release stored."""

from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from kb.curation import send_to_curators
from kb.curation.closing import review_inbox
from kb.curation.inbox import latest_change
from kb.models import Case, InboxEntry
from kb.models.upkeep import rebuild_outdated
from tests.curation.logs import LOG


def migrate():
    migration = import_module("kb.migrations.0004_workbench_undo")
    migration.correct_stored_data(apps, SimpleNamespace(connection=connection))
    rebuild_outdated()


def test_only_an_empty_fix_that_readers_see_loses_its_status(make_case):
    make_case("Empty")
    make_case("Draft", state="draft")
    make_case("Translated", translations={"zh-hans": {"resolution": "重启。"}})
    Case.objects.update(resolution_status="suggested")
    migrate()
    assert [each.slug for each in Case.objects.filter(resolution_status="unresolved")] == ["empty"]


def test_an_entry_that_was_wrongly_closed_waits_again(make_case):
    send_to_curators(LOG, {})
    case = make_case("Unrelated")
    InboxEntry.objects.update(status="answered", case=case, checked_change=latest_change())
    migrate()
    assert len(review_inbox().reopened) == 1
