import os
import socket
import sqlite3
import stat
from contextlib import closing

import ifaddr
import pytest
from django.http.request import validate_host

import kb
from benchmarks.node import Node, kill
from kb.operations.host_names import own_names
from tests.operations.portal import SEEDED, Portal, eventually

pytestmark = pytest.mark.processes


def change(node, statement):
    with closing(sqlite3.connect(node.data / "faultbook.sqlite3")) as connection, connection:
        connection.execute(statement)


def test_the_bare_command_serves_the_catalogue_and_a_second_start_changes_nothing(tmp_path):
    node = Portal(tmp_path, key="")
    with node.serving("--workers", 1):
        assert node.request("GET", "/api/v1/search/?q=docker").json()["count"] > 0
        assert node.request("GET", "/static/admin/css/base.css").status_code == 200
        assert node.request("GET", "/", headers={"Host": "other.example.org"}).status_code == 400
    announced, first, key = (
        node.log.read_text(),
        node.dump(),
        (node.data / "secret_key").read_text(),
    )

    with node.serving("--workers", 1):
        pass

    assert "Faultbook is at http://127.0.0.1:" in announced
    assert "createsuperuser" in announced
    assert not [row for row in first if row.startswith('INSERT INTO "auth_user"')]
    assert (node.dump(), (node.data / "secret_key").read_text()) == (first, key)
    assert stat.S_IMODE(node.data.stat().st_mode) == 0o700
    assert stat.S_IMODE((node.data / "secret_key").stat().st_mode) == 0o600


def test_a_portal_that_is_stopped_while_it_builds_its_index_leaves_nothing_running(tmp_path):
    node = Node(tmp_path)
    with node.serving("--workers", 1) as server:
        eventually(lambda: list(node.data.glob("index/*")))

        server.terminate()
        server.wait()

        with pytest.raises(ProcessLookupError):
            os.killpg(server.pid, 0)
    assert "not repaired" not in node.log.read_text()


def test_commands_that_start_at_once_prepare_one_folder_with_one_key(tmp_path, database):
    node = Node(tmp_path, **database)
    script = "from django.conf import settings; print(Case.objects.count(), settings.SECRET_KEY)"

    commands = [node.start("shell", "--verbosity", 0, "--command", script) for _ in range(3)]

    printed = {command.communicate() for command in commands}
    assert printed == {(f"0 {(node.data / 'secret_key').read_text()}\n", "")}


def test_a_first_start_that_is_killed_leaves_no_half_of_a_schema(tmp_path):
    node = Node(tmp_path)
    command = node.start("export_cases")
    eventually((node.data / "faultbook.sqlite3-wal").exists)
    kill(command)

    script = "print(Group.objects.filter(permissions__codename='publish_case').count())"
    assert node.run("shell", "--verbosity", 0, "--command", script) == "1\n"


def test_a_command_that_only_reads_does_not_wait_for_a_writer(make_portal):
    portal = make_portal(LOCK_SECONDS="1")

    with portal.write_lock():
        assert portal.run("export_cases").count("\n") == len(SEEDED)


def test_what_another_extractor_derived_is_derived_again_at_the_start(make_portal):
    portal = make_portal()
    change(portal, "UPDATE kb_casedigest SET version = 'other', profile = ''")
    change(portal, "DELETE FROM kb_matchkey")

    with portal.serving():
        assert portal.matches(3)
        assert portal.finds(3)


def test_data_from_a_newer_release_is_left_alone(make_portal):
    portal = make_portal()
    change(portal, "INSERT INTO django_migrations VALUES (NULL, 'kb', '9999_later', '2099-01-01')")

    assert "newer release" in portal.run("export_cases", status=2)


def test_a_database_that_cannot_be_read_is_one_sentence(make_portal):
    portal = make_portal()
    (portal.data / "faultbook.sqlite3").write_bytes(b"not a database" * 1000)

    complaint = portal.run("export_cases", status=2)

    assert complaint.count("\n") == 1
    assert "file is not a database" in complaint


def test_a_port_in_use_is_one_sentence(make_portal):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        complaint = make_portal().run("serve", "--port", taken.getsockname()[1], status=2)

    assert complaint.count("\n") == 1
    assert "Address already in use" in complaint


def test_serving_a_team_answers_to_the_machines_own_names_and_the_listed_ones(make_portal):
    portal = make_portal(ALLOWED_HOSTS="kb.lab")
    adapters = ifaddr.get_adapters()
    own = [socket.gethostname(), *(ip.ip for each in adapters for ip in each.ips if ip.is_IPv4)]

    with portal.serving("serve", "--no-catalogue", "--workers", 1, "--host", "0.0.0.0"):
        answers = {
            name: portal.request("GET", "/", headers={"Host": f"{name}:8000"})
            for name in [*own, "kb.lab", "rebound.example.org"]
        }

    assert [name for name, answer in answers.items() if not answer.ok] == ["rebound.example.org"]
    assert "FAULTBOOK_ALLOWED_HOSTS" in answers["rebound.example.org"].text


def test_with_no_list_a_server_on_every_address_still_answers_to_no_strange_name():
    names = own_names("0.0.0.0", "0.0.0.0")

    assert validate_host(socket.gethostname().lower(), names)
    assert not validate_host("rebound.example.org", names)
    assert own_names("localhost", "::1") == ["[::1]", "localhost"]


def open_to_others(folder):
    return [path.name for path in [folder, *folder.iterdir()] if path.stat().st_mode & 0o077]


def test_a_folder_that_others_could_read_is_closed_with_all_that_it_holds(make_portal):
    portal = make_portal()
    for path in [portal.data, *portal.data.iterdir()]:
        path.chmod(0o755 if path.is_dir() else 0o644)

    with portal.serving("serve", "--no-catalogue", "--workers", 1):
        assert portal.finds(1)
        assert (portal.data / "faultbook.sqlite3-wal").exists()
        assert open_to_others(portal.data) == []


def test_a_folder_of_everyones_stays_open_and_the_data_in_it_is_private(tmp_path):
    node = Node(tmp_path)
    node.data.mkdir()
    node.data.chmod(0o1777)
    (node.data / "notes.txt").touch(0o644)

    node.run("reindex")

    unlocked = [name for name in open_to_others(node.data) if not name.endswith(".lock")]
    assert unlocked == ["data", "notes.txt"]


def test_what_is_deleted_leaves_the_database_file(make_portal):
    portal = make_portal()
    script = "Group.objects.create(name='a-secret-name').delete()"

    portal.run("shell", "--command", script)

    assert not any(b"a-secret-name" in f.read_bytes() for f in portal.data.glob("faultbook.*"))


def test_the_version_needs_no_data_folder(tmp_path):
    node = Node(tmp_path)

    assert node.run("--version") == f"{kb.__version__}\n"
    assert not node.data.exists()
