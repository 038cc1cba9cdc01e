import pytest

from kb.versions.chips import chip_family
from kb.versions.components import canonical_component, component_label


@pytest.mark.parametrize(
    ("name", "component"),
    [
        ("ＣＡＮＮ", "cann"),
        (" Torch NPU ", "torch_npu"),
        ("PyTorch", "torch"),
        ("LLaMA-Factory", "llamafactory"),
        ("驱动", "driver"),
        ("Flash-Attn", "flash_attn"),
    ],
)
def test_names_are_normalised(name, component):
    assert canonical_component(name) == component


def test_an_unknown_component_is_its_own_label():
    assert [component_label(name) for name in ("cann", "scipy")] == ["CANN", "scipy"]


@pytest.mark.parametrize(
    ("family", "chips"),
    [
        ("910", ["910A", "910ProB", "910PremiumA"]),
        ("a2", ["910b", "昇腾 910B4-1", "910B2C", "Atlas 800T A2"]),
        ("a3", ["Ascend910_9391", "910C", "A3"]),
        ("310p", ["310P3", "Atlas 300I Duo"]),
        ("310b", ["310B4", "Atlas 200I A2", "Atlas 500 A2"]),
        (None, ["910", "Ascend910", "A100", ""]),
    ],
)
def test_a_typed_chip_gives_its_family_where_that_is_settled(family, chips):
    assert {chip_family(chip) for chip in chips} == {family}
