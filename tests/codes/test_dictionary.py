import re
import subprocess
import sys
from collections import Counter

import pytest
import yaml

from kb.assets import asset_folder
from kb.codes import all_codes, explain_code

CHINESE = re.compile("[\u4e00-\u9fff]")
FILES = sorted((asset_folder("fixtures") / "packs").glob("*/codes/*.yaml"))


def test_the_dictionary_holds_at_least_400_codes_across_the_stack():
    families = Counter(entry.family for entry in all_codes())
    assert families.total() >= 400
    assert " ".join(families) == (
        "acl aclnn cann dcmi driver ge hccl hixl mindie npu_health runtime torch_npu xid"
    )


def test_every_code_has_one_line_in_each_language_and_a_source():
    for entry in all_codes():
        assert re.fullmatch(r"[ -~]{10,120}\.", entry.meanings["en"]), entry.code
        assert re.fullmatch(r".{4,60}。", entry.meanings["zh-hans"]), entry.code
        assert CHINESE.search(entry.meanings["zh-hans"]), entry.code
        assert entry.source.startswith("https://"), entry.code


def test_only_codes_that_the_vendor_prints_without_a_name_lack_one():
    unnamed = {
        entry.code for entry in all_codes() if not entry.name and entry.family != "npu_health"
    }
    assert unnamed == {"E19010", "E80000", "E80012", "E80029", "EC0010"}


def test_no_code_is_written_twice():
    # Loading would keep the last of two equal keys, so the keys are counted in the node tree.
    written = Counter(
        code.value
        for path in FILES
        for key, table in yaml.compose(path.read_bytes(), yaml.CBaseLoader).value
        if key.value == "codes"
        for code, _ in table.value
    )
    assert written == Counter(entry.code for entry in all_codes())


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("507035", "ACL_ERROR_RT_VECTOR_CORE_EXCEPTION"),
        ("drv-87", "DRV_ERROR_RESOURCE_OCCUPIED"),
        ("-8020", "DCMI_ERR_CODE_RESOURCE_OCCUPIED"),
        ("hccl-7", "HCCL_E_UNAVAIL"),
        ("rt-0x31", "TS_ERROR_VECTOR_CORE_EXCEPTION"),
        ("EI0020", "Communication_Error_Bind_IP_Port"),
    ],
)
def test_a_code_carries_the_vendors_name(code, name):
    assert explain_code(code).name == name


@pytest.mark.parametrize("language", ["zh-hans", "zh-Hans", "zh_CN", "zh"])
def test_any_tag_for_chinese_gets_the_chinese_meaning(language):
    assert CHINESE.search(explain_code("507035").meaning(language))


@pytest.mark.parametrize("language", ["en", "en-GB", "de", ""])
def test_other_languages_get_the_english_meaning(language):
    assert "exception on the vector core" in explain_code("507035").meaning(language)


def test_importing_the_package_reads_no_file_and_needs_no_django():
    program = (
        "import sys; opened = [];"
        "sys.addaudithook(lambda event, given: event == 'open' and opened.append(str(given[0])));"
        "import kb.codes;"
        "print(sum(path.endswith('.yaml') for path in opened), 'django' in sys.modules)"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", program], cwd=asset_folder("fixtures").parent, text=True
    )
    assert printed.split() == ["0", "False"]
