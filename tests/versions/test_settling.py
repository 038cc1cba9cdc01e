from kb.versions import Environment, Statement, read_environment

NPU_SMI_910B = "| 0     910B     | OK     |"


def test_a_tools_output_wins_over_a_typed_version_and_the_conflict_is_kept():
    environment = read_environment("I use torch 2.1.0\ntorch      2.4.0")
    assert environment.versions == {"torch": "2.4.0"}
    assert environment.conflicts == {"torch"}
    assert environment.statements == (
        Statement("torch", "2.4.0", 2),
        Statement("torch", "2.1.0", 1),
    )


def test_the_earlier_of_two_equal_statements_wins():
    assert read_environment("CANN 8.0.0\nCANN 8.1.RC1").versions == {"cann": "8.0.0"}


def test_a_fuller_version_refines_a_shorter_one():
    environment = read_environment("python 3.10\n/usr/local/python3.10.14/lib/python3.10/os.py")
    assert environment.statements == (Statement("python", "3.10.14", 2),)
    assert not environment.conflicts


def test_two_spellings_of_one_version_do_not_conflict():
    assert not read_environment("CANN 8.1RC1\ncann: 8.1.rc1\nCANN 8.1.RC1.beta1").conflicts


def test_two_package_lists_that_differ_by_a_suffix_conflict():
    assert read_environment("torch_npu   2.1.0\ntorch_npu   2.1.0.post6").conflicts == {"torch_npu"}


def test_paths_conflict_with_a_statement_only_when_none_bears_it_out():
    text = "Python 3.10.14\n/usr/lib/python3.8/os.py"
    assert read_environment(text).conflicts == {"python"}
    assert not read_environment(text + "\n/opt/lib/python3.10/os.py").conflicts


def test_npu_smi_settles_what_a_typed_910b_means():
    environment = read_environment(f"我的卡是910B\n{NPU_SMI_910B}")
    assert environment.versions == {"chip": "910B", "chip_family": "910"}
    assert not environment.conflicts


def test_two_chips_of_one_family_leave_the_family_certain():
    assert read_environment("910B3 here\n910B4 there").conflicts == {"chip"}
    assert read_environment("910B here\n310P3 there").conflicts == {"chip", "chip_family"}


def test_statements_are_bounded():
    environment = read_environment("\n".join(f"torch 2.1.{n}" for n in range(2000)))
    assert len(environment.statements) == 5


def test_the_caller_wins_and_clears_the_conflict():
    read = read_environment("CANN 8.0.0\nCANN 8.1.RC1\npython 3.9")
    environment = read.overridden({"CANN": " v8.2.RC1", "torch-npu": "2.6.0+git1", "python": ""})
    assert environment.versions == {"cann": "8.2.RC1", "torch_npu": "2.6.0"}
    assert environment.statements == (
        Statement("cann", "8.2.RC1", 0),
        Statement("torch_npu", "2.6.0", 0),
    )
    assert not environment.conflicts


def test_a_stated_chip_replaces_the_family():
    read = read_environment(NPU_SMI_910B)
    assert read.overridden({"chip": "Ascend 310P3"}).versions["chip_family"] == "310p"
    assert read.overridden({"chip": "910"}).versions == {"chip": "910"}
    assert read.overridden({"chip": "910", "chip_family": "A3"}).versions["chip_family"] == "a3"
    assert read.overridden({"chip": ""}) == Environment()


def test_files_refine_and_contradict_each_other():
    environment = Environment.combined(
        [
            read_environment("/lib/python3.10/os.py\nCANN 8.0.0").in_file("a.log"),
            read_environment("Python 3.10.14\nCANN 8.1.RC1").in_file("b.txt"),
        ]
    )
    assert environment.conflicts == {"cann"}
    assert environment.statements == (
        Statement("python", "3.10.14", 1, "b.txt"),
        Statement("cann", "8.0.0", 2, "a.log"),
        Statement("cann", "8.1.RC1", 2, "b.txt"),
    )


def test_a_corrected_chip_carries_its_family_there_and_back():
    there = read_environment("Chip Name : 310P3").overridden({"chip": "910B3"})
    assert there.versions == {"chip": "910B3", "chip_family": "a2"}
    for correction in ({"chip": "310P3"}, {"chip": "310P3", "chip_family": ""}):
        assert there.overridden(correction).versions == {"chip": "310P3", "chip_family": "310p"}


def test_a_stated_family_wins_and_removes_a_chip_that_was_read_as_another():
    read = read_environment("Chip Name : 310P3")
    assert read.overridden({"chip_family": "A2"}).versions == {"chip_family": "a2"}
    assert read.overridden({"chip_family": "310p"}).versions == read.versions
    both = {"chip": "910B", "chip_family": "910"}
    assert read.overridden(both).versions == both


def test_restating_the_chip_that_a_tool_printed_keeps_the_family_that_the_tool_implies():
    for chip, family in (("910B", "910"), ("Ascend910", "a3")):
        read = read_environment(f"| 0     {chip}  | OK |")
        assert read.overridden({"chip": chip}).versions["chip_family"] == family


def test_correcting_one_version_leaves_another_disputed():
    read = read_environment("CANN 8.0.0\nCANN 8.1.RC1\ntorch 2.1.0\ntorch 2.4.0")
    corrected = read.overridden({"torch": "2.4.0"})
    assert corrected.conflicts == {"cann"}
    assert sum(each.component == "cann" for each in corrected.statements) == 2
