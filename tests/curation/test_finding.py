import pytest

from tests.curation.visitor import CASES


@pytest.mark.parametrize(
    ("query", "is_found"),
    [
        *((each, True) for each in ("显存", "重装驱动", "reboot", "设备忙", "显存 REBOOT", "text")),
        ('"the node"', True),
        ("'C:\\npu'", True),
        ("resolution", False),
        ("显存 网络", False),
    ],
)
def test_the_list_finds_words_of_any_field_and_language(curator, make_case, query, is_found):
    make_case(
        "Wanted",
        tags=["显存", "context"],
        resolution="Reboot the node.",
        signature={"all": ["设备忙", "C:\\npu"]},
        translations={"zh-hans": {"resolution": "请重装驱动。"}},
    )
    make_case("Other", logs=["a log"])
    page = curator.open(CASES).press("Search", {"q": query})
    assert page.text("#result_list .slug") == ("wanted" if is_found else "")
