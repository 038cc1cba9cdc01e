import os
import shutil

import pytest

from benchmarks.node import Node, scratch_database
from tests.operations.portal import PASSWORD, SEEDED, Portal, write_cases


def service(name):
    if not (address := os.environ.get(name)):
        pytest.skip(f"{name} is not set; .ci/with-services sets it")
    return address


@pytest.fixture
def database_url():
    with scratch_database(service("FAULTBOOK_TEST_DATABASE_URL")) as address:
        yield address


@pytest.fixture
def search_url():
    return service("FAULTBOOK_TEST_SEARCH_URL")


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    """The settings for an empty database of each kind."""
    if request.param == "sqlite":
        return {}
    return {"DATABASE_URL": request.getfixturevalue("database_url")}


@pytest.fixture(scope="session")
def seeded(tmp_path_factory):
    """A data folder to copy, with a few cases, a curator and the curator's API key."""
    node = Node(tmp_path_factory.mktemp("seeded"))
    node.key = node.make_curator(PASSWORD)
    node.run("import_cases", write_cases(node.folder, SEEDED))
    node.decline_catalogue()
    node.backup = node.folder / "seeded.backup"
    node.run("backup", node.backup)
    return node


@pytest.fixture(scope="session")
def make_portal(seeded, tmp_path_factory):
    """A portal with the seeded data, not yet serving."""

    def make(**options):
        portal = Portal(tmp_path_factory.mktemp("portal"), seeded.key, **options)
        if "DATABASE_URL" in options:
            portal.run("restore", seeded.backup)
        else:
            shutil.copytree(seeded.data, portal.data)
        return portal

    return make
