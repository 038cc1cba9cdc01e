import pytest

from kb.packs import Pack
from kb.rules import check_rules
from kb.words.phrases import Phrases
from kb.words.slang import gist_of


@pytest.mark.parametrize(
    ("phrase", "found", "left"),
    [
        ("llama factory", "LLaMA-Factory", "llama"),
        ("(card|npu) … drop", "the NPU has just dropped", "the npu was sold and my jaw dropped"),
        ("not start", "it doesn’t start", "it starts"),
        ("显存…(爆|炸)(了|)", "显存直接炸", "显存。炸了"),
        ("container", "two containers", "it contains"),
        ("cann", "CANN", "you can"),
        ("in use", "it is in use", "use it"),
    ],
)
def test_a_phrase_is_found_in_its_forms_and_no_further(phrase, found, left):
    phrases = Phrases([("rule", phrase)])
    assert (phrases.names_in(found), phrases.names_in(left)) == (["rule"], [])


def test_filler_is_no_filler_inside_a_name():
    assert [part.text for part in gist_of("please get get_flux").parts] == ["get", "flux"]


def test_questions_that_differ_in_filler_order_and_slang_have_the_same_subjects():
    assert gist_of("请问 walrus 显存爆了").subjects == gist_of("OOM in my walrus, thanks").subjects


def test_the_check_names_a_rule_that_is_badly_written_or_misses_its_sample():
    files = {
        "rules/slang.yaml": b"- {name: a, words: ['(x|(y))'], samples: [x]}\n"
        b"- {name: b, words: [walrus], samples: [penguin]}",
        "rules/filler.yaml": b"- {name: c, words: [erm], samples: [erm no], not_samples: [erm]}",
        "rules/clarifications.yaml": b"- {name: d, question: Which, samples: {a walrus: seal},"
        b" choices: {seal: {label: Seal, words: [seal]}}}",
    }
    faults = "\n".join(check_rules(Pack("zoo", files)))
    for expected in ("nested bracket", "b does not take", "c takes", "d gives nothing"):
        assert expected in faults
