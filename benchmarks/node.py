"""A real Faultbook, run as processes on loopback, for load and fault tests."""

import os
import re
import secrets
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any
from urllib.parse import urlsplit

import requests

MANAGE = Path(__file__).resolve().parents[1] / "manage.py"
_PATIENCE = 600  # seconds; it only ends a hang


class Node:
    """Settings are named without their prefix: `Node(folder, RATE_LIMIT="5/min")`."""

    def __init__(self, folder: Path, *, wrapper: Sequence[str] = (), **settings: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.data = folder / "data"
        self.log = folder / "server.log"
        self.settings = {"DATA": str(self.data), "RATE_LIMIT": "off"} | settings
        self.address = ""
        self._wrapper = wrapper

    def start(self, *arguments: object, **options: Any) -> subprocess.Popen[str]:
        environment = {k: v for k, v in os.environ.items() if not k.startswith("FAULTBOOK_")}
        environment |= {f"FAULTBOOK_{name}": value for name, value in self.settings.items()}
        options = {"stdin": DEVNULL, "stdout": PIPE, "stderr": PIPE, **options}
        return subprocess.Popen(
            [*self._wrapper, sys.executable, MANAGE, *map(str, arguments)],
            cwd=self.folder,
            env=environment,
            text=True,
            process_group=0,
            **options,
        )

    def run(self, *arguments: object, status: int = 0) -> str:
        """Return what the command printed: its output, or its complaint if it was to fail."""
        with self.start(*arguments) as process:
            output, errors = process.communicate()
        if process.returncode != status:
            raise RuntimeError(f"{arguments} ended with {process.returncode}:\n{output}{errors}")
        return errors if status else output

    @contextmanager
    def serving(self, *arguments: object) -> Iterator[subprocess.Popen[str]]:
        arguments = arguments or ("serve", "--no-catalogue", "--workers", 2)
        with self.log.open("w") as log:
            server = self.start(*arguments, "--port", 0, stdout=log, stderr=log)
        try:
            deadline = time.monotonic() + _PATIENCE
            while not (port := re.search(r"is at http://\S+:(\d+)/", self.log.read_text())):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")
                time.sleep(0.05)
            self.address = f"http://127.0.0.1:{port[1]}"
            self.request("GET", "/healthz")
            yield server
        finally:
            server.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                server.wait(10)
            kill(server)

    def make_curator(self, password: str | None = None) -> str:
        """Add the user `curator`, and return an API key of theirs that may write."""
        self.run("shell", "-c", f"User.objects.create_superuser('curator', '', {password!r})")
        return self.run("api_key", "create", "load", "--scope=write", "--owner=curator").strip()

    def decline_catalogue(self) -> None:
        """Leave the data as `serve --no-catalogue` would."""
        self.run("shell", "-c", "CatalogueOptOut.objects.create(pk=1)")

    def request(self, method: str, path: str, **options: Any) -> requests.Response:
        with new_session() as session:
            return session.request(method, self.address + path, timeout=_PATIENCE, **options)


def new_session() -> requests.Session:
    session = requests.Session()
    session.trust_env = False  # a proxy from the environment has no business on loopback
    return session


def worker_megabytes(server_pid: int) -> float:
    """The highest peak among the workers."""
    workers = Path(f"/proc/{server_pid}/task/{server_pid}/children").read_text().split()
    lines = (
        line for pid in workers for line in Path(f"/proc/{pid}/status").read_text().split("\n")
    )
    return max(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1024


def kill(process: subprocess.Popen[str]) -> None:
    """End a command and its workers with no chance to tidy up."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    for pipe in filter(None, (process.stdout, process.stderr)):
        pipe.close()


@contextmanager
def scratch_database(server_url: str) -> Iterator[str]:
    """The address of a new database on this PostgreSQL server."""
    import psycopg

    name = f"faultbook_{secrets.token_hex(6)}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def scratch_index(server_url: str) -> Iterator[str]:
    """The address of a new index on this OpenSearch server."""
    server, name = server_url.rstrip("/"), f"scratch-{secrets.token_hex(6)}"
    try:
        yield f"{server}/{name}"
    finally:
        with new_session() as session:
            session.delete(f"{server}/{name}-*", timeout=60)
