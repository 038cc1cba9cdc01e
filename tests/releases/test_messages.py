import zipfile

import pytest

from tests.releases.making import SITE, facts, traceback

RAISES = """
class GearBox:
    def shift(self, gear):
        if gear > 5:
            raise ValueError(f"The gear {gear}th is beyond what this box can ever reach, " "so oil it first.")
        assert gear, "Invalid value for gear"
        reason = "No lever of the name %s is mounted on this side of the box" % gear
        raise RuntimeError(reason)
"""
BEYOND = "ValueError: The gear 7th is beyond what this box can ever reach, so oil it first."
OWN = f"{SITE}/gears/box.py"


@pytest.fixture(autouse=True)
def indexed(index):
    link = "link: 'https://example.org/gears/v{version}/{path}'"
    index({}, {"box.py": RAISES}, {"box.py": RAISES}, {"box.py": ""}, listing=link)


def test_a_message_leads_to_its_place_in_the_users_release():
    (fact,) = facts(traceback(BEYOND, OWN, function="shift"), gears="2.0.0")
    assert fact["present"] == [{"from": "2.0.0", "until": "4.0.0"}]
    assert fact["raised_at"] == {
        "path": "gears/box.py",
        "function": "GearBox.shift",
        "url": "https://example.org/gears/v2.0.0/gears/box.py",
    }
    assert "no sign of a fix" in fact["advice"]


def test_a_long_wording_needs_no_frame():
    assert facts(BEYOND)
    assert facts("RuntimeError: No lever of the name left one is mounted on this side of the box")


@pytest.mark.parametrize(
    "log",
    [
        traceback(BEYOND, "/work/copied_box.py"),
        traceback(BEYOND.replace("Value", "Type"), OWN),
        traceback(BEYOND.replace("oil", "clean"), OWN),
        traceback("AssertionError: Invalid value for gear", OWN),
    ],
    ids=["copied code", "another exception", "another wording", "generic"],
)
def test_a_message_that_may_be_anothers_gets_no_fact(log):
    assert not facts(log)


def test_a_release_without_the_wording_did_not_raise_it():
    assert not facts(BEYOND, gears="4.0.0")


def test_the_index_holds_no_text_of_a_message(pack):
    with zipfile.ZipFile(pack / "releases/gears.zip") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert b"GearBox.shift" in content
    assert not any(word in content for word in (b"beyond", b"lever", b"mounted"))
