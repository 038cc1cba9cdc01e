"""A team teaches the reader its own tool, chips, table and codes."""

import pytest

from kb.codes import explain_code, family_label
from kb.packs import Pack, activate, active_packs, rules_digest
from kb.rules import check_rules
from kb.signatures import extract_signature
from kb.versions import Environment, read_environment
from kb.versions.compatibility import compatibility_hints
from kb.versions.components import component_label

FILES = {
    "rules/components.yaml": r"""
- name: gearbox
  label: {en: Gearbox, zh-hans: 变速箱}
  aliases: [gear_box]
  looks_like: '20\d\d\.'
  samples: {"gear-box 2031.4": "2031.4"}
""",
    "rules/version_formats.yaml": r"""
- name: gearbox-banner
  component: gearbox
  pattern: 'Shifting up \(build VERSION\)'
  samples: {"Shifting up (build 2031.4.1)": 2031.4.1}
- name: gearbox-card
  component: chip
  pattern: 'Mounted on VERSION'
  samples: {"Mounted on cog7": COG7}
""",
    "rules/chips.yaml": r"""
- {name: cogs, pattern: 'COG\d', families: {cog: 'COG\d'}, samples: {cog7: cog}}
""",
    "rules/compatibility.yaml": """
- name: gearbox
  component: gearbox
  source: https://wiki.example.org/gearbox
  rows: {2031.4.1: {torch: 2.5.1}}
  samples: {"gearbox 2031.4.1, torch 2.4.0": torch}
""",
    "codes/gearbox.yaml": """
codes:
  GBX-4012: {en: The clutch slipped.}
  4013: {zh-hans: 齿轮卡住了。}
""",
}


def pack_of(files):
    return Pack("gearbox", {path: text.encode() for path, text in files.items()})


@pytest.fixture
def added():
    before = active_packs()
    activate([*before, pack_of(FILES)])
    yield
    activate(before)


def test_its_versions_are_read_and_compared(added):
    environment = read_environment("Shifting up (build 2031.4.1)\nMounted on cog7\ntorch 2.4.0")
    assert environment.versions == {
        "gearbox": "2031.4.1",
        "chip": "COG7",
        "chip_family": "cog",
        "torch": "2.4.0",
    }
    assert [hint.listed for hint in compatibility_hints(environment)] == [("2.5.1",)]
    assert Environment().overridden({"变速箱": "2031.1"}).versions == {"gearbox": "2031.1"}
    assert component_label("gearbox", "zh-hans") == "变速箱"


def test_its_codes_are_looked_up_and_found_in_a_log(added):
    assert explain_code("错误码 gbx 4012").meaning("zh-hans") == "The clutch slipped."
    assert explain_code("4013").meaning("en") == "齿轮卡住了。"
    assert family_label(explain_code("4013").family) == "gearbox"
    for line, codes in [
        ("ERROR shift failed: GBX-4012", ["GBX-4012"]),
        ("GBX-4012: the clutch gave way", ["GBX-4012"]),
        ("ERROR [GBX-4012] the clutch gave way", ["GBX-4012"]),
        ("RuntimeError: shift failed with code 4013", ["4013"]),
        ("RuntimeError: GBX-40125 after 4013 turns", []),
    ]:
        assert list(extract_signature(line).codes) == codes, line


def test_without_it_none_of_that_is_known():
    assert read_environment("gearbox 2031.4").versions == {}
    assert explain_code("GBX-4012") is None


def test_derived_data_follows_its_codes(added):
    digest = rules_digest()
    activate([*active_packs()[:-1], pack_of(FILES | {"codes/more.yaml": "codes: {G1: {en: x}}"})])
    assert rules_digest() != digest


def test_with_no_pack_the_reader_still_runs(added):
    activate([])
    assert read_environment("| 0  910B3 | OK |\n|chip|\n|---|\n|x|\ntorch 2.1.0").versions == {}


def changed(*edits):
    files = dict(FILES)
    for path, old, new in edits:
        assert old in files[path]
        files[path] = files[path].replace(old, new)
    return pack_of(files)


def test_the_checker_passes_it():
    assert check_rules(pack_of(FILES)) == []


def test_the_checker_runs_every_kind_of_sample():
    faults = check_rules(
        changed(
            ("rules/components.yaml", '"2031.4"}', '"2031.5"}'),
            ("rules/version_formats.yaml", "'Shifting", "'Shunting"),
            ("rules/version_formats.yaml", "component: chip", "component: ship"),
            ("rules/chips.yaml", "cog7: cog", "cog77: cog"),
            ("rules/compatibility.yaml", "torch: 2.5.1", "torch: latest"),
        )
    )
    for words in ("not “2031.5”", "gives nothing", "component ship", "cog77", "“latest” is not"):
        assert any(words in fault for fault in faults), words


def test_the_checker_names_faulty_codes_and_slow_patterns():
    faults = check_rules(
        pack_of(
            {
                "codes/a.yaml": "codes: {A/1: {en: x}, A2: {english: x}}",
                "codes/b.yaml": "codes: {B1: {en: x}, B1: {en: y}}",
                "codes/c.yaml": "source: 'javascript:x'\ncodes: {}",
                "codes/structure.yaml": "schemes: [{family: a, pattern: A, en: x, samples: [B]}]",
                "rules/components.yaml": "- {name: a, unless: '(a+)+b', samples: {a 1.0: '1.0'}}",
            }
        )
    )
    for words in ("“A/1”", "`english`", "B1 2 times", "https://", "sample B", "grows faster"):
        assert any(words in fault for fault in faults), words
