"""Fetches one commit of a repository as an archive. Nothing is checked out, so nothing is run."""

import base64
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from kb.catalogue.contents import Contents, read_archive
from kb.exchange.problems import printable
from kb.packs import PackError

TRANSPORTS = ("https", "http", "ssh", "git", "file")
_TIMEOUT_SECONDS = 600
_ADDRESS = re.compile(r"[\w+.-]+(://|::)|\w[\w.-]*@\w[\w.-]*:")  # https://host, git@host:team/pack
_REF = re.compile(r"\w[\w./+-]{0,199}")


def is_git_address(text: str) -> bool:
    return bool(_ADDRESS.match(text))


@dataclass(frozen=True)
class Repository:
    url: str
    ref: str
    credentials: str = field(repr=False)  # user:password, for this one fetch

    @classmethod
    def at(cls, address: str, ref: str = "") -> "Repository":
        """No message here quotes the address, which may hold a password."""
        scheme, has_scheme, rest = address.removeprefix("git+").partition("://")
        scheme, credentials = scheme.lower(), ""
        if scheme not in TRANSPORTS if has_scheme else "::" in address:
            raise PackError(f"A git URL must start with one of: {', '.join(TRANSPORTS)}.")
        if has_scheme and scheme != "file":
            credentials, _at, rest = rest.rpartition("@")
            if set(credentials) & set("/#") or "?" in credentials + rest:
                raise PackError(
                    "A git URL takes no query, and / # ? in a password are written %2F %23 %3F."
                )
            if scheme == "ssh" and credentials:
                rest, credentials = f"{credentials.partition(':')[0]}@{rest}", ""
        url, _mark, own_ref = (f"{scheme}://{rest}" if has_scheme else address).partition("#")
        if (ref := ref or own_ref) and not _REF.fullmatch(ref):
            raise PackError("The ref must be the name of a branch or a tag, or a commit.")
        if url.endswith((".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz")):
            raise PackError(f"{url} is an archive, not a repository. Save it, and give its path.")
        return cls(url, ref, credentials)

    def __str__(self) -> str:
        return f"{self.url}#{self.ref}" if self.ref else self.url

    def read(self) -> Contents:
        with tempfile.TemporaryDirectory(prefix="faultbook-pack-") as folder:
            self._git(folder, "init", "--bare", "--template=")
            # The repository's own attributes could name a filter, or leave files out.
            (info := Path(folder, "info")).mkdir()
            (info / "attributes").write_text("* -filter -export-ignore -export-subst -text\n")
            wanted = ("--no-tags", "--no-recurse-submodules", "--", self.url, self.ref or "HEAD")
            try:
                self._git(folder, "fetch", "--depth=1", *wanted)
            except PackError as error:
                if "shallow" not in str(error):
                    raise
                self._git(folder, "fetch", *wanted)  # a plain file server can give only everything
            archive = Path(folder, "pack.tar")
            self._git(folder, "archive", f"--output={archive}", "FETCH_HEAD")
            with archive.open("rb") as stream:
                return read_archive(str(self), stream)

    def _git(self, folder: str, *arguments: str) -> None:
        try:
            done = subprocess.run(
                ["git", f"--git-dir={folder}", *arguments],
                env=self._environment(),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_TIMEOUT_SECONDS,
                check=False,
            )
        except FileNotFoundError as error:
            raise PackError("git is not installed. Give a folder or an archive.") from error
        except subprocess.TimeoutExpired as error:
            raise PackError(f"{self} was not fetched in {_TIMEOUT_SECONDS} seconds.") from error
        if done.returncode:
            complaint = printable(" ".join(done.stderr.decode(errors="replace").split()))
            raise PackError(f"{self} cannot be fetched. git says: {complaint[:500]}")

    def _environment(self) -> dict[str, str]:
        config = {"core.hooksPath": os.devnull, "maintenance.auto": "false"}
        if self.credentials:
            # As a header, they reach neither the list of processes nor a helper that stores them.
            user, _colon, password = self.credentials.partition(":")
            token = base64.b64encode(f"{unquote(user)}:{unquote(password)}".encode()).decode()
            config["http.extraHeader"] = f"Authorization: Basic {token}"
            config["http.followRedirects"] = "false"
        ours = {"GIT_ALLOW_PROTOCOL": ":".join(TRANSPORTS), "LC_ALL": "C"}
        if not sys.stdin.isatty():
            ours["GIT_TERMINAL_PROMPT"] = "0"
        first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
        for number, (key, value) in enumerate(config.items(), first):
            ours |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        return os.environ | ours | {"GIT_CONFIG_COUNT": str(first + len(config))}
