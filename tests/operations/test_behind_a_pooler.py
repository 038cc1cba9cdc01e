"""A real PgBouncer in transaction mode, with its default settings otherwise."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from benchmarks.node import Node
from tests.operations.portal import SEEDED, eventually

pytestmark = pytest.mark.processes

# Round robin gives each transaction to another connection, as a busy pooler does.
CONFIGURATION = """
[databases]
* = host={server.hostname} port={server.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = trust
auth_file = {folder}/users
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
"""


@pytest.fixture
def pooled_url(database_url):
    if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")):
        pytest.skip("PgBouncer is not installed")
    server = urlsplit(database_url)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as name:
        folder, log = Path(name), Path(name, "log")
        folder.chmod(0o755)  # it refuses to run as root
        (folder / "users").write_text(f'"{server.username}" "{server.password or ""}"\n')
        (folder / "ini").write_text(CONFIGURATION.format(server=server, port=port, folder=folder))
        user = ["--user", "nobody"] if os.geteuid() == 0 else []
        with log.open("w") as stream:
            pooler = subprocess.Popen([program, *user, folder / "ini"], stderr=stream)
        try:
            eventually(lambda: "process up" in log.read_text() or pooler.poll() is not None)
            assert pooler.poll() is None, log.read_text()
            yield server._replace(netloc=f"{server.username}@127.0.0.1:{port}").geturl()
        finally:
            pooler.kill()
            pooler.wait()


def test_the_portal_works_and_a_save_still_gives_up_on_a_held_lock(make_portal, pooled_url):
    portal = make_portal(DATABASE_URL=pooled_url, LOCK_SECONDS="1", RATE_LIMIT="1000/min")

    with portal.serving("serve", "--no-catalogue", "--workers", 1):
        with portal.write_lock():
            refused = portal.save(100)
            assert portal.matches(1)
        assert (refused.status_code, refused.json()["code"]) == (503, "database_busy")
        assert portal.save(100).status_code == 201
        assert portal.matches(100)
        assert portal.finds(100)

    assert f"{len(SEEDED) + 1} cases" in portal.run("backup", "pooled.backup")


def test_first_starts_take_turns_and_leave_nothing_on_the_poolers_connections(tmp_path, pooled_url):
    import psycopg

    node = Node(tmp_path, DATABASE_URL=pooled_url, LOCK_SECONDS="7")
    script = """
with connection.cursor() as cursor:
    cursor.execute("SELECT current_setting('lock_timeout')")
    print(*cursor.fetchone(), len(list(Group.objects.iterator(1))) > 1)
"""
    script = f"from django.db import connection{script}"

    commands = [node.start("shell", "--verbosity", 0, "--command", script) for _ in range(3)]

    assert {command.communicate() for command in commands} == {("7s True\n", "")}
    with psycopg.connect(pooled_url, autocommit=True, prepare_threshold=None) as other:
        assert {other.execute("SHOW lock_timeout").fetchone() for _ in range(6)} == {("0",)}
        locks = """SELECT 1 FROM pg_locks JOIN pg_database ON oid = database
            WHERE locktype = 'advisory' AND datname = current_database()"""
        assert other.execute(locks).fetchall() == []
