"""Where releases come from: a package index, a folder of archives, or a repository's tags."""

import ast
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from html.parser import HTMLParser
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote, urldefrag, urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3
from packaging.utils import canonicalize_name, parse_sdist_filename, parse_wheel_filename
from packaging.version import InvalidVersion, Version

from kb.releases.indexing.archives import IndexingError

_ACCEPT = "application/vnd.pypi.simple.v1+json, text/html;q=0.1"
_TIMEOUT_SECONDS = 180


@dataclass(frozen=True)
class Artefact:
    name: str
    version: Version
    identity: str  # changes with its contents
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    size: int = 0
    day: str = ""  # of its release, where known


def artefacts_from(source: str, package: str) -> Iterator[Artefact]:
    folder = Path(source)
    if not source or (source.startswith(("http://", "https://")) and not source.endswith(".git")):
        return PackageIndex(source).artefacts(package)
    if not folder.is_dir():
        raise IndexingError(
            "--from takes the http or https address of a package index, or a folder. "
            "For a git repository, clone it and name the clone."
        )
    is_repository = (folder / ".git").exists() or (folder / "HEAD").is_file()
    return in_tags(folder) if is_repository else in_folder(folder, package)


def in_folder(folder: Path, package: str) -> Iterator[Artefact]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and (version := _version_of(path.name, package)):
            status = path.stat()
            identity = f"{path.resolve()} {status.st_size} {status.st_mtime_ns}"
            yield Artefact(path.name, version, identity, partial(_opened, path), status.st_size)


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


def _version_of(filename: str, package: str) -> Version | None:
    with suppress(ValueError):
        parse = parse_wheel_filename if filename.endswith(".whl") else parse_sdist_filename
        name, version = parse(filename)[:2]
        if name == canonicalize_name(package):
            return Version(version.public)
    return None


def in_tags(repository: Path) -> Iterator[Artefact]:
    layout = "--format=%(refname:strip=2) %(objectname) %(creatordate:short)"
    for line in _git(repository, "for-each-ref", layout, "refs/tags").splitlines():
        tag, commit, day = line.split(" ")
        with suppress(InvalidVersion):
            version = Version(re.sub(r"^[A-Za-z_-]+[-/]", "", tag))
            archive = partial(_archived, repository, commit)
            yield Artefact(f"{tag}.tar", version, commit, archive, day=day)


@contextmanager
def _archived(repository: Path, commit: str) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryDirectory(prefix="faultbook-tag-") as folder:
        # Through a repository of our own, where no attribute names a filter or leaves files out.
        own, archive = Path(folder), Path(folder, "tag.tar")
        objects = _git(repository, "rev-parse", "--path-format=absolute", "--git-path", "objects")
        _git(own, "init", "--bare", "--template=")
        (own / "objects/info/alternates").write_text(objects)
        (own / "info").mkdir()
        (own / "info/attributes").write_text("* -filter -export-ignore -export-subst -text\n")
        _git(own, "--git-dir=.", "archive", "--prefix=tag/", f"--output={archive}", commit)
        with archive.open("rb") as stream:
            yield stream


def _git(repository: Path, *arguments: str) -> str:
    try:
        command = ["git", "-C", str(repository), *arguments]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    except FileNotFoundError as error:
        raise IndexingError("git is not installed.") from error
    if done.returncode:
        raise IndexingError(f"{repository} cannot be read. git says: {done.stderr.strip()}")
    return done.stdout


class PackageIndex:
    """Its simple API, asked directly: pip would run a source archive's setup to download it."""

    def __init__(self, url: str = "") -> None:
        pip = _pip_settings()
        self._url = urllib3.util.parse_url((url or pip.get("index-url", "")).rstrip("/") + "/")
        if self._url.scheme not in ("http", "https"):
            raise IndexingError("Name an index with --from, as an http or https address.")
        self._cert, self._proxy = pip.get("cert"), pip.get("proxy")

    def artefacts(self, package: str) -> Iterator[Artefact]:
        page = f"{self._url._replace(auth=None)}{canonicalize_name(package)}/"
        with self._get(page, _ACCEPT) as response:
            text, page = response.read().decode(errors="replace"), urljoin(page, response.url)
            is_json = "json" in response.headers.get("Content-Type", "")
        try:
            for file in json.loads(text)["files"] if is_json else _Links(text).files:
                if version := _version_of(file["filename"], package):
                    url, digest = urljoin(page, file["url"]), file["hashes"].get("sha256", "")
                    yield Artefact(
                        file["filename"],
                        version,
                        digest or url,
                        partial(self._downloaded, url, digest),
                        file.get("size") or 0,
                        (file.get("upload-time") or "")[:10],
                    )
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise IndexingError(f"{page} is not a page of a package index.") from error

    @contextmanager
    def _downloaded(self, url: str, digest: str) -> Iterator[IO[bytes]]:
        with tempfile.TemporaryFile() as file:
            found = hashlib.sha256()
            with self._get(url, "*/*") as response:
                for block in response.stream(2**20, decode_content=False):
                    file.write(block)
                    found.update(block)
            if digest and found.hexdigest() != digest.lower():
                raise IndexingError(f"{url} does not have the SHA-256 that the index lists.")
            file.seek(0)
            yield file

    @contextmanager
    def _get(self, url: str, accept: str) -> Iterator[urllib3.BaseHTTPResponse]:
        parts, headers = urlsplit(url), {"Accept": accept}
        if self._url.auth and url.startswith(f"{self._url.scheme}://{self._url.netloc}/"):
            headers |= urllib3.make_headers(basic_auth=unquote(self._url.auth))
        proxy = self._proxy or (not proxy_bypass(parts.netloc) and getproxies().get(parts.scheme))
        try:
            with _connections(proxy or "", self._cert) as pool:
                response = pool.request(
                    "GET", url, headers=headers, preload_content=False, timeout=_TIMEOUT_SECONDS
                )
                if response.status != 200:
                    raise IndexingError(f"{url} answers {response.status} {response.reason}.")
                yield response
        except urllib3.exceptions.HTTPError as error:
            raise IndexingError(f"{url} cannot be fetched: {error}") from error


def _connections(proxy: str, cert: str | None) -> urllib3.PoolManager:
    if not proxy:
        return urllib3.PoolManager(ca_certs=cert)
    login = urllib3.util.parse_url(proxy).auth
    headers = urllib3.make_headers(proxy_basic_auth=login and unquote(login))
    return urllib3.ProxyManager(proxy, proxy_headers=headers, ca_certs=cert)


def _pip_settings() -> dict[str, str]:
    """What `pip download` would use, from its built-in default up to the environment."""

    def pip(*arguments: str) -> str:
        command, wide = [sys.executable, "-m", "pip", *arguments], os.environ | {"COLUMNS": "999"}
        return subprocess.run(command, capture_output=True, text=True, env=wide).stdout

    listed = re.findall(r"^([\w:]+)\.([\w-]+)=(['\"].*)$", pip("config", "list"), re.MULTILINE)
    settings = {
        name: ast.literal_eval(value)
        for wanted in ("global", "install", "download", ":env:")
        for section, name, value in listed
        if section == wanted
    }
    if "index-url" not in settings:
        default = re.search(r"--index-url .*?\(default:?\s+(\S+?)\)", pip("download", "-h"), re.S)
        settings["index-url"] = default[1] if default else ""
    return settings


class _Links(HTMLParser):
    """A page in HTML, as the entries that one in JSON has."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self.files: list[dict[str, Any]] = []
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a" and (address := dict(attrs).get("href")):
            url, fragment = urldefrag(address)
            name = unquote(urlsplit(url).path.rpartition("/")[2])
            method, _, digest = fragment.partition("=")
            self.files.append({"filename": name, "url": url, "hashes": {method: digest}})
