"""The settings and the nginx example of docs/operations.md, run as they are written there."""

import re
import shutil
import socket
import subprocess
from pathlib import Path
from urllib.parse import urljoin

import pytest

from benchmarks.node import new_session
from tests.operations.portal import AS_TEXT, PASSWORD, eventually, log_of, name_of

pytestmark = pytest.mark.processes

MANUAL = (Path(__file__).parents[2] / "docs/operations.md").read_text()


def example(language, words):
    return next(b for b in re.findall(rf"```{language}\n(.*?)```", MANUAL, re.S) if words in b)


def production_settings():
    settings = dict(re.findall(r"^FAULTBOOK_(\w+)=(.*)$", example("sh", "HSTS_SECONDS="), re.M))
    del settings["DATA"]
    return settings


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def test_the_documented_settings_pass_the_deployment_check(make_portal):
    printed = make_portal(**production_settings()).run("check", "--deploy", "--fail-level=WARNING")

    assert printed.startswith("System check identified no issues")


@pytest.fixture(scope="module", params=["passed on", "cut off"])
def site(request, make_portal):
    """A session, and the public address of a portal under a path prefix behind nginx and TLS."""
    if not shutil.which("nginx"):
        pytest.skip("nginx is not on PATH")
    port = free_port()
    public = f"https://localhost:{port}/faultbook"
    portal = make_portal(**production_settings() | {"PUBLIC_URL": public})
    folder = portal.folder
    certify = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost -keyout kb.key -out kb.crt"
    subprocess.run(certify.split(), cwd=folder, check=True, capture_output=True)
    with portal.serving():
        server = (
            example("nginx", "proxy_pass")
            .replace("listen 443", f"listen 127.0.0.1:{port}")
            .replace("/etc/ssl/faultbook", str(folder))
            .replace("http://127.0.0.1:8000", portal.address + "/" * (request.param == "cut off"))
        )
        spools = "".join(
            f"{kind}_temp_path {folder}/{kind};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}"
            f"http {{ access_log off; {spools} {server} }}"
        )
        nginx = subprocess.Popen(["nginx", "-e", "stderr", "-c", folder / "nginx.conf"])
        with nginx, new_session() as session:
            try:
                eventually(lambda: nginx.poll() is not None or is_listening(port))
                session.verify = str(folder / "kb.crt")
                portal.direct, portal.address, portal.session = portal.address, public, session
                yield portal
            finally:
                nginx.terminate()


@pytest.mark.parametrize(
    "path", ["/", "/cases/", f"/cases/{name_of(1)}/", "/api/v1/docs/", "/admin/"]
)
def test_every_link_and_asset_stays_under_the_prefix(site, path):
    page = site.session.get(site.address + path)
    links = {
        urljoin(page.url, link) for link in re.findall(r'(?:href|src|action)="([^"]+)', page.text)
    }
    ours = {link for link in links if "localhost" in link or "127.0.0.1" in link}

    assert page.status_code == 200
    assert page.headers["Strict-Transport-Security"] == "max-age=2592000"
    assert ours
    assert [link for link in ours if not link.startswith(f"{site.address}/")] == []
    assert {site.session.get(link).status_code for link in ours if "/static/" in link} == {200}


def test_the_api_links_to_the_public_address_and_takes_a_large_log(site):
    log = "loading weights\n" * 200_000 + log_of(1)

    answer = site.session.post(f"{site.address}/api/v1/match/", log, headers=AS_TEXT).json()

    assert answer["matches"][0]["url"] == f"{site.address}/cases/{name_of(1)}/"


def test_a_curator_logs_in_with_cookies_kept_to_tls_and_the_prefix(site):
    with new_session() as session:
        session.verify = site.session.verify
        session.headers["Origin"] = site.address.removesuffix("/faultbook")

        page = site.submit(session, "/login/", {"username": "curator", "password": PASSWORD})

        assert page.url == f"{site.address}/"
        assert session.get(f"{site.address}/admin/").url == f"{site.address}/admin/"
        assert {(cookie.path, cookie.secure) for cookie in session.cookies} == {
            ("/faultbook", True)
        }


def test_plain_http_is_sent_to_tls_except_for_probes(site):
    options = {"headers": {"X-Forwarded-Proto": "http"}, "allow_redirects": False}

    page = site.session.get(f"{site.direct}/faultbook/cases/", **options)

    assert page.headers["Location"] == f"{site.address}/cases/"
    assert site.session.get(f"{site.direct}/healthz", **options).status_code == 200
