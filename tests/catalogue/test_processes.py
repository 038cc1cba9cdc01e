"""first_release_catalogue.jsonl is a backup that the first release wrote, without its gzip.

Its shipped cases are named for what a curator did to them. It is never brought up to date.
"""

import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.node import MANAGE, kill
from tests.catalogue.packs import CASE, INDEX, LOG, RELEASES, WRAPPER, WRAPPERS, write_pack
from tests.operations.conftest import database, database_url, make_portal, seeded
from tests.operations.portal import AS_TEXT, SEEDED, Portal, eventually, record_of, write_cases

__all__ = ["database", "database_url", "make_portal", "seeded"]
pytestmark = pytest.mark.processes

ROWS = Path(__file__).parent / "first_release_catalogue.jsonl"
KEY = "2xQLPGeR.Juco06ZHxbIt0zd97dsdnWwsoRFk1DiM"
SLUGS = "untouched edited conflicting renamed deleted kept merged stale taken".split()
HCCL = "ImportError: libhccl.so: cannot open shared object file: No such file or directory"
RULES = {"rules/wrappers.yaml": WRAPPERS}


def answer(portal, log):
    return portal.request("POST", "/api/v1/match/", data=log, headers=AS_TEXT).json()


def role_of_wrapper(portal):
    errors = answer(portal, f"ValueError: the axle is bent\n{WRAPPER}")["signature"]["errors"]
    return next(each["role"] for each in errors if "could not finish" in each["text"])


def test_the_first_releases_edits_are_merged_with_a_newer_pack(tmp_path, database):
    portal = Portal(tmp_path, KEY, **database)
    (tmp_path / "old.backup").write_bytes(gzip.compress(ROWS.read_bytes()))
    portal.run("restore", "old.backup")
    same = {"resolution": "One", "sources": ["https://example.org/1"], "cause": "Two"}
    records = [
        {"slug": slug, "title": slug.title(), "logs": [f"ImportError: lib{slug}.so is missing"]}
        | same
        for slug in SLUGS
    ]

    with portal.serving():
        said = portal.run("pack", "add", write_pack(tmp_path / "new", *records, name="ascend"))
        cases = portal.request("GET", "/api/v1/cases/", headers=portal.as_curator).json()["results"]
        merged = portal.request("GET", "/api/v1/cases/merged/").json()
        shared = portal.request("GET", "/shared/0123456789abcdef0123456789abcdef/").text

    assert "5 updated, 2 kept as curators left them, 1 with a conflict" in said
    assert {c["slug"]: (c["cause"], c["resolution"], c["pack"]) for c in cases} == {
        "untouched": ("Two", "One", "ascend"),
        "edited": ("Two", "Ours", "ascend"),
        "conflicting": ("Ours", "One", "ascend"),
        "our-name": ("Two", "One", "ascend"),
        "kept": ("Two", "One", "ascend"),
        "stale": ("Two", "One", "ascend"),
        "taken": ("", "", None),
    }
    assert (merged["slug"], len(merged["logs"]), len(merged["confirmed_on"])) == ("kept", 2, 1)
    assert "Untouched" in shared


def test_every_node_follows_at_once_and_a_backup_holds_the_pack(make_portal, database, tmp_path):
    first = make_portal(**database)
    second = Portal(tmp_path / "second", "", **database or {"DATA": str(first.data)})
    folder = write_pack(tmp_path / "team", CASE, files=RULES | RELEASES)

    with first.serving(), second.serving():
        assert answer(first, LOG)["verdict"] == answer(second, LOG)["verdict"] == "none"
        assert role_of_wrapper(second) != "wrapper"
        first.run("pack", "add", folder)
        for portal in (first, second) * 2:
            assert answer(portal, LOG)["matches"][0]["pack"] == "team"
            assert portal.matches(3)
            assert role_of_wrapper(portal) == "wrapper"
        first.run("backup", tmp_path / "backup")
        second.run("pack", "remove", "team")
        assert answer(first, LOG)["verdict"] == "none"

        shutil.rmtree(folder)
        first.run("restore", "--force", tmp_path / "backup")
        assert answer(second, LOG)["verdict"] == "match"
    script = "from kb.packs import active_packs; print(active_packs()[-1].files['releases/a.zip'])"
    assert second.run("shell", "--verbosity", 0, "--command", script) == f"{INDEX}\n"


def test_an_add_that_is_killed_changes_nothing_and_can_be_run_again(make_portal, tmp_path):
    portal = make_portal()
    folder = write_pack(tmp_path / "team", *map(record_of, range(1000, 1400)), files=RULES)
    with portal.serving():
        adding = portal.start("pack", "add", folder)
        eventually(portal.is_being_written)
        kill(adding)

        assert adding.returncode < 0
        assert portal.count() == len(SEEDED)
        assert "team" not in portal.run("pack", "list")

        with portal.start("pack", "add", folder) as adding:
            while adding.poll() is None:
                assert portal.matches(1)
        assert portal.matches(1399)


def test_match_sees_the_catalogue_after_an_import_unless_serve_turned_it_off(tmp_path):
    portal = Portal(tmp_path, "")
    (tmp_path / "job.log").write_text(HCCL)
    portal.run("import_cases", write_cases(tmp_path, SEEDED))
    declining = Portal(tmp_path / "declining", "")
    shutil.copytree(portal.data, declining.data)
    with declining.serving():
        assert declining.count() == len(SEEDED)

    declining.run("match", tmp_path / "job.log", status=1)
    assert json.loads(portal.run("match", "--json", "job.log"))["matches"][0]["pack"] == "ascend"


def test_a_plain_wsgi_start_loads_the_catalogue_which_a_restore_may_replace(tmp_path, seeded):
    portal = Portal(tmp_path, "")
    script = "import portal.wsgi; from kb.models import Case; print(Case.objects.count())"
    environment = {"PATH": os.defpath, "FAULTBOOK_DATA": str(portal.data)}
    count = subprocess.check_output(
        [sys.executable, "-c", script], cwd=MANAGE.parent, env=environment
    )

    assert int(count) > 200
    portal.run("restore", seeded.backup)
