import re
from pathlib import Path

import pytest

from kb.packs import Pack, active_packs, shipped_packs
from kb.rules import check_rules, growth
from kb.rules.kinds import KINDS
from tests.packs.making import pack_with, rule
from tests.packs.test_team_rules import EXAMPLE

REFERENCE = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("pack", shipped_packs(), ids=lambda pack: pack.name)
def test_the_shipped_rules_pass_with_their_samples(pack):
    assert check_rules(pack) == []


def test_the_examples_of_the_reference_pass_without_becoming_active():
    examples = dict(re.findall(r"```yaml\n# rules/(\w+)\.yaml\n(.*?)```", REFERENCE, re.DOTALL))
    before = active_packs()

    assert len(examples) > 4
    assert check_rules(pack_with(**examples)) == []
    assert active_packs() is before


def test_the_reference_names_every_kind():
    assert [kind for kind in KINDS if f"`{kind}.yaml`" not in REFERENCE] == []


def test_each_fault_of_form_is_named_with_its_file_and_rule():
    pack = pack_with(
        wrapper=EXAMPLE,
        frames="name: a",
        advice="- [",
        masks=["text", {"pattern": "zq", "samples": ["zq"]}, {"name": "bare", "pattern": "zq"}],
        ranks=[rule("zq", "zq", patern="x"), rule("zq", "zq"), rule("zq", {"a": "b"}, name="map")],
        relays=[{"name": "neither", "samples": ["a"]}],
        wrappers=[
            rule("(zq", "zq", name="broken"),
            rule("(zq)?", "zq", name="empty"),
            rule(r"\w", "zq", name="all"),
            rule("(a+)+$", "a", name="slow"),
        ],
    )
    expected = [
        "rules/advice.yaml is not valid YAML",
        "rules/frames.yaml must be a list of rules",
        "rules/masks.yaml: rule number 1 must be a mapping",
        "rules/masks.yaml: rule number 2 has no `name`.",
        "rules/masks.yaml: the rule bare has no `samples`.",
        "rules/ranks.yaml: the rule mine has an unknown field, `patern`. Is pattern meant?",
        "rules/ranks.yaml: the rule map needs as its `samples` a list of texts",
        "rules/ranks.yaml: 2 rules are named mine.",
        "rules/relays.yaml: the rule neither needs exactly one of `pattern` and `words`.",
        "rules/wrapper.yaml is no kind of rule. Is wrappers.yaml meant?",
        "the rule broken has a regular expression that is not valid: missing )",
        "the rule empty has a `pattern` that matches the empty string.",
        "the rule all has a `pattern` that matches every line.",
        "the rule slow has a `pattern` whose time grows faster than its line",
    ]

    faults = check_rules(pack)

    assert [part for part, fault in zip(expected, faults, strict=True) if part not in fault] == []


def test_samples_are_run_through_the_extractor():
    rules = pack_with(
        wrappers=[rule("gave up", "ERROR it gave in", not_samples=["he gave up", "he won"])],
        raised=[rule("^BOOM ", "BOOM a hole")],
    )
    pack = Pack("team", {**rules.files, "rules/.DS_Store": b"\0", "rules/README.md": b"Ours"})

    assert check_rules(pack) == [
        "rules/raised.yaml: the rule mine would be passed over in “BOOM a hole”:"
        " list a word of such lines under `cues`.",
        "rules/wrappers.yaml: the rule mine does not match its sample “ERROR it gave in”,"
        " whose message is “it gave in”.",
        "rules/wrappers.yaml: the rule mine matches “he gave up”, which is among its not_samples.",
    ]


@pytest.mark.parametrize(
    ("pattern", "is_slow"),
    [
        (r"step (\w+\s?)+done", True),
        (r"failed: (a|aa)+$", True),
        (r"job (\d{1,9}){1,40}!", True),
        (r"x(a|a){1,60}b", True),
        (r"start .* failed", True),
        (r"\w+Error", True),
        (r"took \d+\d+s", True),
        (r"(?i)错误[一-龥]*[一-龥]*。", True),
        (r"example could not finish step \w+", False),
        (r"start .{0,200} failed", False),
        (r"step \S+ of \d+ failed.*", False),
        (r"\b\w+Error", False),
    ],
)
def test_a_pattern_is_slow_if_its_time_outgrows_its_line(monkeypatch, pattern, is_slow):
    monkeypatch.setattr(growth, "_MAX_SECONDS", 0.2)

    assert bool(growth.outgrows_its_line(re.compile(pattern), is_anchored=False)) == is_slow
