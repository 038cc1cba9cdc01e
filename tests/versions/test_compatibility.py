import pytest

from kb.versions import read_environment
from kb.versions.compatibility import compatibility_hints, tables
from kb.versions.ranges import check_version


def hints(text):
    return compatibility_hints(read_environment(text))


def test_an_unlisted_combination_names_the_listed_one():
    (hint,) = hints("torch 2.3.1\ntorch_npu 2.2.0\nCANN 8.0.RC1")
    assert (hint.component, hint.version) == ("torch_npu", "2.2.0")
    assert (hint.other, hint.other_version, hint.listed) == ("torch", "2.3.1", ("2.2.0",))
    assert hint.source.startswith("https://github.com/Ascend/pytorch/")


def test_vllm_is_checked_against_vllm_ascend():
    (hint,) = hints("vllm-ascend 0.10.1rc1\nvllm 0.9.1")
    assert hint.listed == ("0.10.1", "0.10.1.1")


@pytest.mark.parametrize(
    ("text", "other", "listed", "by_name"),
    [
        ("vllm-ascend 0.23.0\nvllm 0.30.0", "vllm", "0.23.x", True),
        ("vllm-ascend 0.41.0rc1\nvllm 0.39.2", "vllm", "0.41.x", True),
        ("torch_npu 2.10\ntorch 2.13", "torch", "2.10.x", True),
        ("torch_npu 2.7.1.post99\ntorch 2.7.0", "torch", "2.7.1", True),
        ("torch_npu 2.7.1.dev20250724\ntorch 2.8.0", "torch", "2.7.1", True),
        ("mindspore 2.2.14\nCANN 8.5.0", "cann", "7.0.0", False),
    ],
)
def test_releases_beyond_a_table_are_judged_too(text, other, listed, by_name):
    (hint,) = hints(text)
    assert (hint.other, hint.listed, hint.by_name) == (other, (listed,), by_name)


def test_a_combination_that_one_table_lists_is_not_faulted_by_the_other():
    assert hints("vllm-ascend 0.11.0rc2\ntorch_npu 2.7.1\nCANN 8.3.RC2") == []


@pytest.mark.parametrize(
    "text",
    [
        "torch_npu 2.5.1\ntorch 2.5.1+cpu\nCANN 8.1.RC1.alpha002",
        "torch_npu 2.12.0.post2\nCANN 9.1.1",
        "torch_npu 2.99.0\nCANN 8.0.0",
        "torch_npu 2.9.0\nCANN 8.5.1",
        "torch_npu 2.10\ntorch 2.10.0",
        "vllm-ascend 0.41.0rc1\nvllm 0.41.1",
        "vllm-ascend 0.41.0rc1\nvllm 0.1.dev1",
        "torch_npu 2.5.1\nCANN 12.0.0",
        "torch_npu 2.5.1\nCANN 8.1",
        "torch_npu 2.5.1\nCANN 8.0.0\nCANN 8.1.RC1",
    ],
)
def test_listed_newer_vague_and_disputed_versions_get_no_hint(text):
    assert hints(text) == []


def test_every_version_in_the_tables_can_be_ordered():
    assert {table.component for table in tables()} >= {"torch_npu", "vllm_ascend", "mindspore"}
    for table in tables():
        for version, row in table.rows.items():
            check_version(table.component, version)
            for other, listed in row.items():
                for each in listed:
                    check_version(other, each)
