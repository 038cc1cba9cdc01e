"""`faultbook run` as a process. Most tests have a broken data folder, which must not matter."""

import io
import json
import os
import pty
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from kb.cli.running import backlog, frames
from kb.cli.running.processes import Processes
from kb.cli.running.reporting import report_on

pytestmark = pytest.mark.processes
RUN = [sys.executable, str(Path(__file__).parents[2] / "manage.py"), "run"]
COUNTING = """
import signal, sys, time
seen = []
signal.signal(int(sys.argv[1]), lambda *_: seen.append(1))
print("ready", flush=True)
while not seen:
    time.sleep(0.01)
time.sleep(0.4)
print(len(seen))
"""


@pytest.fixture(autouse=True)
def _broken_data(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("FAULTBOOK_DATA", "/dev/null/data")


def run(script, *options, **more):
    more = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | more
    return subprocess.run(
        [*RUN, *options, "--", "sh", "-c", script], timeout=60, check=False, **more
    )


def test_bytes_pass_unchanged_and_apart():
    data = bytes(range(256)) * 2000

    done = run(r"cat; printf 'a\rb' >&2", input=data)

    assert (done.returncode, done.stdout, done.stderr) == (0, data, b"a\rb")


@pytest.mark.parametrize(("script", "status"), [("exit 3", 3), ("kill -KILL $$", -9)])
def test_its_own_failure_leaves_the_status(script, status):
    done = run(script)

    assert (done.returncode, done.stdout) == (status, b"")
    assert b"faultbook: " in done.stderr


def test_a_command_that_cannot_start(tmp_path):
    (tmp_path / "plain").write_text("exit 0")
    (tmp_path / "script").write_text("exit 0")
    (tmp_path / "script").chmod(0o755)

    assert [subprocess.call([*RUN, each]) for each in ("./no", "./plain", "./script")] == [
        127,
        126,
        0,
    ]


def test_a_terminal_stays_one_and_nothing_waits_for_a_line_end():
    outer, inner = pty.openpty()
    script = "test -t 1 && test -t 2 && printf '5%%'; read x; echo"
    with subprocess.Popen(
        [*RUN, "sh", "-c", script], stdin=subprocess.PIPE, stdout=inner, stderr=inner
    ) as job:
        first = os.read(outer, 100)
    assert (first, os.read(outer, 100), job.returncode) == (b"5%", b"\r\n", 0)
    os.close(outer)
    os.close(inner)


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGUSR1])
def test_a_signal_reaches_the_job_once(send, number):
    command = [*RUN, "--", sys.executable, "-c", COUNTING, str(int(number))]
    default = lambda: signal.signal(number, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, start_new_session=True, preexec_fn=default
    ) as job:
        job.stdout.readline()
        send(job.pid, number)

        assert (job.stdout.read(), job.wait()) == (b"1\n", 0)


def test_a_closed_pipe_ends_the_job_as_it_would_have():
    with subprocess.Popen([*RUN, "yes"], stdout=subprocess.PIPE) as job:
        job.stdout.close()

        assert job.wait(30) == -signal.SIGPIPE


def test_a_full_disk_is_named_and_the_job_goes_on():
    with Path("/dev/full").open("wb") as full:
        done = run("seq 100000", stdout=full)

    assert (done.returncode, b"No space left" in done.stderr) == (0, True)


def test_a_daemon_neither_holds_it_up_nor_loses_its_output(tmp_path):
    script = "(until test -e go; do sleep 0.05; done; echo late) & echo early"
    with subprocess.Popen([*RUN, "sh", "-c", script], stdout=subprocess.PIPE) as job:
        try:
            assert job.wait(30) == 0
        finally:
            (tmp_path / "go").touch()
        assert job.stdout.read() == b"early\nlate\n"


def test_a_portal_that_is_down_costs_only_the_diagnosis():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        done = run("exit 4", f"--server=http://127.0.0.1:{unused.getsockname()[1]}")

    assert (done.returncode, b"Connection refused" in done.stderr) == (4, True)


def test_a_long_output_is_diagnosed_through_a_portal(live_server, make_case):
    make_case("Corrupt cache", signature={"all": ["widget cache is corrupt"]})
    script = "seq -f 'step %g of a long and quiet run' 300000; echo 'OSError: widget cache is corrupt'; exit 5"

    done = run(script, "--server", live_server.url, stdout=subprocess.DEVNULL)

    assert done.returncode == 5
    assert "Known case: Corrupt cache\n  line 300001 |" in done.stderr.decode()


def reported(output, command, processes):
    ending = json.dumps({"status": 1, "command": command, **processes.facts()}).encode()
    sent = frames.frame(frames.OUTPUT, output) + frames.frame(frames.ENDING, ending)
    return report_on(io.BytesIO(sent), None)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def test_versions_are_read_from_the_jobs_python_and_from_ascends_files(db, tmp_path, monkeypatch):
    python = write(tmp_path / "env/bin/python", "#!/bin/sh\ntouch was-run")
    launcher = write(tmp_path / "env/bin/torchrun", f"#!{python}")
    python.chmod(0o755)
    launcher.chmod(0o755)
    write(tmp_path / "env/pyvenv.cfg", "home = /nowhere/bin\nversion = 3.10.14\n")
    for name, version in (("torch-npu", "2.1.0.post8"), ("torch", "2.1.0"), ("docker", "7.1.0")):
        folder = tmp_path / f"env/lib/python3.10/site-packages/{name}-{version}.dist-info"
        write(folder / "METADATA", f"Name: {name}\nVersion: {version}\n")
    write(tmp_path / "cann/version.cfg", "toolkit_running_version=[7.0.0.5.242:7.0.RC1]")
    monkeypatch.setenv("ASCEND_HOME_PATH", str(tmp_path / "cann"))

    answer = reported(b"torch==2.3.1\nOSError: no\n", ["env/bin/torchrun"], Processes())

    expected = {
        "python": "3.10.14",
        "torch_npu": "2.1.0.post8",
        "torch": "2.3.1",
        "cann": "7.0.RC1",
    }
    assert answer["environment"] == expected
    assert not (tmp_path / "was-run").exists()


@pytest.mark.parametrize(
    ("variable", "folder"),
    [("ASCEND_PROCESS_LOG_PATH", ""), ("ASCEND_WORK_PATH", "log"), ("HOME", "ascend/log")],
)
def test_only_this_runs_plog_is_read(db, tmp_path, monkeypatch, variable, folder):
    monkeypatch.setenv(variable, str(tmp_path))
    processes = Processes()
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as job:
        processes.look(job.pid)
    for pid, number, word in (
        (job.pid, 1, "earlier"),
        (job.pid, 2, "own"),
        (os.getpid(), 3, "other"),
    ):
        path = write(
            tmp_path / folder / f"debug/plog/plog-{pid}_{number}.log",
            f"[ERROR] the {word} gadget is broken",
        )
        os.utime(path, (0, time.time() - 60 * (word == "earlier")))

    errors = reported(b"starting\n", ["cat"], processes)["signature"]["errors"]

    assert [each["file"] for each in errors] == [f"debug/plog/plog-{job.pid}_2.log"]


@pytest.mark.parametrize(("on_disk", "expected"), [(99, b"0123456789"), (3, b"012[5]89")])
def test_a_backlog_spills_to_disk_and_then_counts_what_it_loses(monkeypatch, on_disk, expected):
    for name, value in (("PIECE", 2), ("IN_MEMORY", 4), ("ON_DISK", 2 * on_disk)):
        monkeypatch.setattr(backlog, name, value)
    held = backlog.Backlog()
    for number in range(10):
        held.add(b"%d\n" % number)
    held.close()

    assert (
        b"".join(
            b"[%d]" % each if isinstance(each, int) else each.strip() for each in held.pieces()
        )
        == expected
    )
