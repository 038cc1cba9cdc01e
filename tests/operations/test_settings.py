import os
import subprocess
import sys

import pytest

from benchmarks.node import MANAGE, Node

pytestmark = pytest.mark.processes


@pytest.mark.parametrize(
    ("name", "value", "hint"),
    [
        ("DEBUG", "maybe", "1 or 0"),
        ("MAX_LOG_BYTES", "32M", "whole number"),
        ("LOCK_SECONDS", "0", "above 0"),
        ("PUBLIC_URL", "kb.example.org", "https://"),
        ("PUBLIC_URL", "https://kb.example.org:port", "https://"),
        ("PUBLIC_URL", "https://kb.example.org/a%20b", "path"),
        ("ALLOWED_HOSTS", "https://kb.example.org", "no scheme"),
        ("TRUSTED_PROXIES", "nginx", "'nginx'"),
        ("SSO_HEADER", "X-Forwarded-User", "FAULTBOOK_TRUSTED_PROXIES"),
        ("SSO_HEADER", "HTTP_REMOTE_USER", "X-Forwarded-User"),
        ("HSTS_SUBDOMAINS", "1", "FAULTBOOK_HSTS_SECONDS"),
        ("SECRET_KEY", "hunter2", "50"),
        ("DATABASE_URL", "mysql://kb:hunter2@127.0.0.1/kb", "postgres://"),
        ("DATABASE_URL", "postgres://kb:hunter2@127.0.0.1", "/name"),
        ("SEARCH_URL", "kb:hunter2@127.0.0.1:9200", "https://"),
        ("DATA", str(MANAGE), "folder"),
    ],
)
def test_a_bad_setting_is_one_sentence_that_names_it(tmp_path, name, value, hint):
    complaint = Node(tmp_path, **{name: value}).run("export_cases", status=2)

    assert complaint.count("\n") == 1
    assert f"FAULTBOOK_{name}" in complaint
    assert hint in complaint
    assert "hunter2" not in complaint


def test_the_defaults_are_safe(tmp_path):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("FAULTBOOK_")}
    script = (
        "import portal.settings as s; print(s.DEBUG, s.FAULTBOOK_TRUSTED_PROXIES, *s.ALLOWED_HOSTS)"
    )

    printed = subprocess.check_output(
        [sys.executable, "-c", script],
        env=environment | {"FAULTBOOK_DATA": str(tmp_path)},
        cwd=MANAGE.parent,
        text=True,
    )

    assert printed == "False [] localhost 127.0.0.1 [::1]\n"
