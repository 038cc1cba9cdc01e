import io

import pytest
from django.core.management import call_command

from kb.packs import Pack, activate, active_packs
from kb.packs.pack import FolderFiles
from tests.releases.making import wheel


@pytest.fixture
def pack(tmp_path):
    (folder := tmp_path / "team").mkdir()
    (folder / "pack.yaml").write_text("name: team")
    return folder


@pytest.fixture
def index_from(db, pack, tmp_path):
    """Runs the command, puts the pack in use, and gives what was printed."""
    before = active_packs()

    def run(source, *options):
        printed = io.StringIO()
        places = f"--pack={pack}", f"--from={source}", f"--cache={tmp_path / 'cache'}"
        call_command("index_releases", "gears", *places, *options, stdout=printed)
        activate([*before, Pack("team", FolderFiles(pack))])
        return printed.getvalue()

    yield run
    activate(before)


@pytest.fixture
def index(index_from, pack, tmp_path):
    """Indexes 1.0.0, 2.0.0 and so on. Each is its files, or the text of `__init__.py`."""

    def run(*releases, listing=""):
        (folder := tmp_path / "wheels").mkdir()
        for number, each in enumerate(releases, 1):
            files = {"__init__.py": each} if isinstance(each, str) else each
            (folder / f"gears-{number}.0.0-py3-none-any.whl").write_bytes(wheel(files))
        if listing:
            (pack / "releases").mkdir()
            (pack / "releases/packages.yaml").write_text(f"- {{name: gears, {listing}}}")
        return index_from(folder)

    return run
