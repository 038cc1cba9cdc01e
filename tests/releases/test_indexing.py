import ast
import hashlib
import json
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.core.management import CommandError

from kb.packs import Pack
from kb.releases.checking import check_releases
from kb.releases.indexing.outline import outline
from kb.releases.indexing.pieces import Outliner
from tests.releases.making import facts, no_import, source_archive, spans, traceback, wheel

COG = {"__init__.py": "class Cog: pass"}
NO_COG = no_import("Cog")


@pytest.fixture
def site(tmp_path):
    """A folder, and the address at which it is served."""
    (folder := tmp_path / "site/simple/gears").mkdir(parents=True)

    class Handler(SimpleHTTPRequestHandler):
        def guess_type(self, path):
            is_json = (folder / "index.html").read_text().startswith("{")
            return "application/vnd.pypi.simple.v1+json" if is_json else "text/html"

    handler = partial(Handler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield folder, f"http://127.0.0.1:{server.server_port}/simple"
        server.shutdown()


def test_an_index_is_read_without_running_a_setup(index_from, site, tmp_path, monkeypatch):
    folder, address = site
    setup = f"open({str(tmp_path / 'ran')!r}, 'w')"
    files = {
        "gears-1.0.tar.gz": source_archive({"setup.py": setup, "src/gears/__init__.py": "Cog = 1"}),
        "gears-1.1-py3-none-any.whl": wheel({}),
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    (folder / "index.html").write_text("".join(f'<a href="{name}">x</a>' for name in files))
    monkeypatch.setenv("PIP_INDEX_URL", address)
    index_from("")
    assert spans(NO_COG) == [(None, "1.1")]
    assert not (tmp_path / "ran").exists()

    for name in files:
        (folder / name).unlink()
    assert "Wrote" in index_from(address), "the second run downloads nothing"


def test_a_download_must_have_its_digest(index_from, site, pack):
    folder, address = site
    (folder / "w.whl").write_bytes(wheel({}))
    hashes = {"sha256": hashlib.sha256(b"another").hexdigest()}
    entry = {"filename": "gears-1.0-py3-none-any.whl", "url": "w.whl", "hashes": hashes}
    (folder / "index.html").write_text(json.dumps({"files": [entry]}))
    with pytest.raises(CommandError, match="SHA-256"):
        index_from(address)
    assert not (pack / "releases").exists()


def test_a_repositorys_tags_are_releases(index_from, tmp_path):
    (code := tmp_path / "clone/gears").mkdir(parents=True)

    def git(*arguments):
        who = "-c", "user.name=t", "-c", "user.email=t@example.org"
        subprocess.run(["git", *who, *arguments], cwd=code.parent, check=True, capture_output=True)

    git("init")
    (code.parent / ".gitattributes").write_text("*.py export-ignore")
    for tag, source in {"v0.9": "Cog = 1", "nightly": "x = 1", "gears-0.10": ""}.items():
        (code / "__init__.py").write_text(source)
        git("add", ".")
        git("commit", "-m", tag)
        git("tag", "-a", tag, "-m", tag)
    index_from(code.parent)
    assert spans(NO_COG) == [(None, "0.10")]


def test_a_change_between_indexed_releases_says_so(index_from, tmp_path):
    for version, files in {"1.0.0": COG, "1.0.1": {}, "1.1.0rc1": {}, "1.1.0": {}}.items():
        (tmp_path / f"gears-{version}-py3-none-any.whl").write_bytes(wheel(files))
    index_from(tmp_path, "--every=minor")
    (fact,) = facts(traceback(NO_COG))
    assert "gears==1.0.0. The change lies between 1.0.0 and 1.1.0" in fact["advice"]
    assert not fact["is_exact"]
    index_from(tmp_path)
    assert facts(traceback(NO_COG))[0]["is_exact"]


def test_a_module_that_only_builds_have_is_not_new(index_from, tmp_path):
    (tmp_path / "gears-1.0.tar.gz").write_bytes(source_archive({"gears/__init__.py": ""}))
    (tmp_path / "gears-2.0-py3-none-any.whl").write_bytes(wheel({"_version.py": ""}))
    index_from(tmp_path)
    assert not spans("ModuleNotFoundError: No module named 'gears._version'")


@pytest.mark.parametrize(
    ("name", "content", "sentence"),
    [
        ("other-1.0-py3-none-any.whl", wheel({}), "No release of gears"),
        ("gears-1.0-py3-none-any.whl", wheel({})[:-30], "cannot be unpacked"),
        ("gears-1.0.tar.gz", source_archive({"cogs/__init__.py": ""}), "No release has a module"),
    ],
    ids=["none", "cut short", "another module"],
)
def test_a_bad_source_is_named(index_from, tmp_path, name, content, sentence):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CommandError, match=sentence):
        index_from(tmp_path)


def test_a_file_that_cannot_be_parsed_is_named(index):
    assert "cannot parse them: gears/bad.py" in index({"bad.py": "def ("})


def test_pack_check_finds_damage_and_an_answer_survives_it(index, index_from, pack):
    index(COG, {})
    files = {"releases/gears.zip": (pack / "releases/gears.zip").read_bytes()}
    assert check_releases(Pack("team", files)) == []
    misspelt = files | {"releases/packages.yaml": b"- {name: gears, lnk: x}"}
    assert "lnk is not one of" in check_releases(Pack("team", misspelt))[0]
    (pack / "releases/gears.zip").write_bytes(cut := files["releases/gears.zip"][:-40])
    assert "cannot be read" in check_releases(Pack("team", {"releases/gears.zip": cut}))[0]
    assert spans(NO_COG) == []


@pytest.mark.parametrize(
    "source",
    [
        "class A(B):\n    x: int\n\n    @property\n    def f(self):\n        self.y = 1\n\n\ndef g(a): pass\n",
        'TEXT = """\n\nclass NotOne:\n    pass\n\ndef nor_this(): pass\n"""\n',
        'class A:\n    """Use it so:\n\n    def not_one(self): pass\n    """\n',
        "class A:\n    x = 1\nif x:\n    y = 1\n\n    def free(): pass\n",
    ],
)
def test_reading_in_pieces_changes_nothing(source):
    assert Outliner().of_file(source.encode()) == list(outline(ast.parse(source).body))
