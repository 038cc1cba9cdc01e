"""first_release.jsonl holds rows at the first released schema, as a backup without its gzip.

It is never brought up to date: later releases must read it as it is.
"""

import gzip
from pathlib import Path

import pytest

from tests.operations.portal import AS_TEXT, Portal

pytestmark = pytest.mark.processes

ROWS = Path(__file__).parent / "first_release.jsonl"
LOG = "ImportError: libexample.so: cannot open shared object file: No such file or directory"


def leave_a_data_folder(portal):
    script = f"""
import json
from kb.operations.backup.restoring import load_as_written
from kb.operations.schema import schema_transaction
entries = map(json.loads, open({str(ROWS)!r}, "rb"))
with schema_transaction():
    load_as_written(next(entries), entries)
"""
    portal.run("shell", "--command", script)


def restore_a_backup(portal):
    (portal.folder / "old.backup").write_bytes(gzip.compress(ROWS.read_bytes()))
    portal.run("restore", "old.backup")


@pytest.mark.parametrize("arrive", [leave_a_data_folder, restore_a_backup])
def test_the_first_releases_data_opens_with_this_code(tmp_path, arrive, database):
    portal = Portal(tmp_path, key="", **database)
    arrive(portal)

    with portal.serving(), portal.curator_session() as session:
        answer = portal.request("POST", "/api/v1/match/", data=LOG, headers=AS_TEXT).json()
        for path, words in [
            ("/search/?q=导入失败", "libexample-missing"),
            ("/cases/former-name/", "set_env.sh"),
            ("/cases/libexample-missing/", "8.0.RC2"),
            ("/shared/0123456789abcdef0123456789abcdef/", "set_env.sh"),
            ("/admin/kb/case/", "A draft"),
            ("/admin/kb/case/1/history/", "From a forum thread"),
            ("/admin/kb/case/1/history/", "· curator"),
            ("/admin/kb/inboxentry/", "the flux buffer is empty"),
        ]:
            assert words in session.get(portal.address + path).text, path

    assert (answer["verdict"], answer["matches"][0]["slug"]) == ("match", "libexample-missing")
