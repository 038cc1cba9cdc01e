"""The writing thread, in a process of its own with a database in a file."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

pytestmark = pytest.mark.processes

SCRIPT = """
import os, sqlite3, sys, time
from django.conf import settings
from django.db import connection
from kb.curation import record_outcome
from kb.curation.background_writes import background_writes
from kb.matching import match_log
from kb.models import DailyUsage

answer = match_log("ValueError: sprocket manifest is unreadable")

record_outcome(answer)
while not DailyUsage.objects.exists():
    time.sleep(0.05)
print("written unasked")

importer = sqlite3.connect(settings.DATABASES["default"]["NAME"], isolation_level=None)
importer.execute("BEGIN IMMEDIATE")
for _ in range(100):
    record_outcome(answer)
print("while locked:", background_writes.flush(1.5))
importer.close()
print("afterwards:", background_writes.flush(30))

connection.close()
record_outcome(answer)
sys.stdout.flush()
if os.fork():
    os.wait()
record_outcome(answer)
"""


def test_nothing_is_lost_or_doubled_by_a_lock_a_fork_or_the_exit(tmp_path):
    inherited = {name: value for name, value in os.environ.items() if "FAULTBOOK" not in name}
    finished = subprocess.run(
        [sys.executable, "-c", "from portal.cli import main; main()", "shell", "-v0", "-c", SCRIPT],
        env=inherited | {"FAULTBOOK_DATA": str(tmp_path), "FAULTBOOK_LOCK_SECONDS": "1"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    expected = ["written unasked", "while locked: False", "afterwards: True"]
    assert finished.stdout.splitlines() == expected, finished.stderr
    with closing(sqlite3.connect(tmp_path / "faultbook.sqlite3")) as database:
        # One, a hundred under the lock, one before the fork, and one in each process after it.
        assert database.execute("SELECT count FROM kb_inboxentry").fetchall() == [(104,)]
