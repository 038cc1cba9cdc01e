import json

import pytest

from kb import packs
from kb.catalogue.installing import Arrival, install
from kb.models import active_packs
from kb.packs import Pack, activate, shipped_packs
from tests.curation.conftest import contributor, curator, sign_in

__all__ = ["contributor", "curator", "sign_in"]


def pack_of(*records, name="team"):
    manifest, cases = f"name: {name}\n", json.dumps(records)
    return Pack(name, {"pack.yaml": manifest.encode(), "cases/a.yaml": cases.encode()})


@pytest.fixture(autouse=True)
def _shipped_rules_again():
    yield
    active_packs._followed = []
    if packs.active_packs() != shipped_packs():
        activate(shipped_packs())


@pytest.fixture
def release(db):
    """Install a pack with these cases, and give the summary."""
    return lambda *records, **named: str(install([Arrival(pack_of(*records, **named), "/packs")]))
