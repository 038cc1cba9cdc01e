import io
import json
import zipfile

import pytest
from django.core.management import CommandError

from kb.exchange.reading import read_cases
from kb.matching import match_log
from kb.models import Case
from kb.records import to_record
from tests.exchange.samples import FULL, LOG

SECTIONS = (
    "## Symptom\n\nIt stops.\n\n## Cause\n\nA short table.\n\n## Resolution\n\nRecalibrate.\n"
)
PROSE = ("It stops.", "A short table.", "Recalibrate.")


def read(text, name="gear-box.md"):
    (found,), _warnings = read_cases(name, text.encode() if isinstance(text, str) else text)
    return found.case


def prose_of(case):
    return case.symptom, case.cause, case.resolution


@pytest.mark.parametrize(
    "text",
    [
        f"---\ntitle: Gears\n---\n{SECTIONS}",
        f"---\ntitle: Gears\n---\n# Gears\n{SECTIONS}",
        f"\n---\nTitle: Gears\n...\n{SECTIONS}",
        f"---\n---\n# Gears #\n{SECTIONS}",
        f"# Gears\n{SECTIONS}".replace("# ", "#\xa0"),
        f"# Gears\n{SECTIONS}".replace("# ", "#"),
        f"Gears\n=====\n\n{SECTIONS}",
        f"## `Gears`\n{SECTIONS.replace('##', '###')}",
        f"\ufeff---\ntitle: Gears\n---\n{SECTIONS}".replace("\n", "\r\n"),
        f"# Gears\n{SECTIONS}".encode("utf-16"),
        "# Gears\n## 一、问题现象\nIt stops.\n## 二、原因分析\nA short table.\n## 三、解决方案\nRecalibrate.",
        "# Gears\n## 1. Symptoms:\nIt stops.\n## 🔍 Root cause\nA short table.\n## **Fix**\nRecalibrate.",
        "# Gears\n## Fix / 解决\nRecalibrate.\n## 现象 (Symptom)\nIt stops.\n## Why?\nA short table.",
        "# Gears\n**Symptom**\nIt stops.\n\n**Cause:** A short table.\n\n解决办法：Recalibrate.",
        "# Gears\n## Problem\nIt stops.\n### Cause\nA short table.\n## Solution\nRecalibrate.",
    ],
)
def test_a_runbook_as_people_write_it_reads_as_a_clean_one(text):
    case = read(text)
    assert (case.slug, case.title, prose_of(case)) == ("gear-box", "Gears", PROSE)


def test_other_text_and_sections_stay_in_the_field_before_them():
    text = f"Owner: ops\n\n# Gears\n\nRare.\n\n## Hosts\n\nAll.\n\n{SECTIONS}\n## Workaround\nWait.\n## Check\nRun."
    assert prose_of(read(text)) == (
        "Owner: ops\n\nRare.\n\n## Hosts\n\nAll.\n\nIt stops.",
        "A short table.",
        "Recalibrate.\n\n## Workaround\nWait.\n## Check\nRun.",
    )


@pytest.mark.parametrize(
    "inner",
    [
        "```sh\n# Title\n## Cause\n```",
        "````\n```\n## Cause\n````",
        "> ## Cause",
        "### Cause\nOf it",
    ],
)
def test_a_heading_in_code_a_quotation_or_a_section_is_text(inner):
    case = read(SECTIONS.replace("It stops.", inner))
    assert (case.title, prose_of(case)) == ("gear box", (inner, *PROSE[1:]))


def test_a_chinese_runbook_is_in_chinese_and_a_section_may_be_a_translation():
    assert (
        read("# 显存不足\n## 现象\n训练中止，提示 out of memory".encode("gbk")).language
        == "zh-hans"
    )
    case = read(f"# Gears\n{SECTIONS}## Cause (中文)\n表过短")
    assert (case.language, case.translations) == ("en", {"zh-hans": {"cause": "表过短"}})


def test_a_quoted_log_does_not_set_the_language_and_a_code_is_no_section_number():
    assert read("# Gears\nIt says `显存不足导致训练中止`.").language == "en"
    assert read("# 507035 报错\n## 原因\n越界").title == "507035 报错"


def test_a_page_of_several_runbooks_gives_a_case_for_each(commands):
    lower = SECTIONS.replace("##", "###")
    commands.load("faq.md", f"# FAQ\n## Gears\n{lower}## Belts\n{lower}")
    belts, gears = Case.objects.all()
    assert (belts.title, prose_of(belts), gears.symptom) == ("Belts", PROSE, "# FAQ\n\nIt stops.")


def test_a_wikis_front_matter_is_named_and_a_misspelt_field_is_refused(commands):
    commands.load(
        "a.md", "---\ndate: 2026-01-02\nstatus: reviewed\ndraft: true\ntags: a, b\n---\n# A"
    )
    assert "no field of a case: date, status." in commands.errors
    assert list(Case.objects.values_list("state", "tags")) == [("draft", ["a", "b"])]
    assert "signatur: Unknown field" in commands.refusal("b.md", "---\nsignatur: x\n---\n# B")
    assert "line 3: not valid YAML" in commands.refusal("b.md", "---\nkind: x\ntitle: a: b\n---\n")
    assert "needs a line of ---" in commands.refusal("b.md", "---\ntitle: B\n## Cause\n")


@pytest.mark.parametrize("quoted", [f"```\nls -l\n```\n```\n{LOG}\n```", f"With `{LOG}`."])
def test_the_error_in_a_runbooks_symptom_is_its_example(commands, quoted):
    other = "\n### Not to be confused with\n```\nKeyError: 'belt'\n```"
    commands.load("gears.md", f"# Gears\n{SECTIONS}".replace("It stops.", quoted + other))
    assert Case.objects.get().log_texts == [LOG]
    assert match_log(LOG).matches[0].case.slug == "gears"


FOLDER = {
    "hccl/timeout.md": f"# HCCL waits\n{SECTIONS}",
    "disk/timeout.md": "# NFS waits\n## Cause\nThe mount is stale.",
    "README.md": "# Our runbooks\nAdd yours.",
    "disk/graph.png": "x",
    ".git/HEAD.md": "x",
}


@pytest.mark.parametrize("is_zip", [False, True])
def test_a_folder_imports_whole_and_names_what_it_passes_over(commands, is_zip):
    path = commands.folder / "runbooks"
    with zipfile.ZipFile(packed := path.with_suffix(".zip"), "w") as archive:
        for name, text in FOLDER.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_text(text)
            archive.writestr(name, text)
    assert commands.run("import_cases", str(packed if is_zip else path)).startswith("2 added")
    assert "README.md is passed over" in commands.errors
    assert "no case files (1): disk/graph.png" in commands.errors
    assert "2 unchanged" in commands.run("import_cases", str(path))


def test_a_new_title_updates_the_files_case_but_a_namesake_does_not(commands):
    commands.load("gears.md", f"# Gears\n{SECTIONS}")
    assert "1 updated" in commands.load("gears.md", f"# The gears stop\n{SECTIONS}")
    assert "1 added" in commands.load("gears.md", "# Oil leaks\n## Cause\nThe seal.")
    assert Case.objects.get(slug="gears").title == "The gears stop"


@pytest.mark.parametrize(
    "prose", ["One\n\n## Cause\n\nTwo", "```\nopen", "<!-- open", "Fix\n---", "# Big", "a\rb"]
)
def test_prose_that_looks_like_structure_survives_an_export(commands, prose):
    record = FULL | {"symptom": prose, "cause": prose, "resolution": prose}
    commands.load("a.json", record)
    commands.run("export_cases", "--output", f"{commands.folder}/out/")
    assert to_record(read((commands.folder / "out/gearbox.md").read_bytes())) == record


def test_markdown_goes_through_a_pipe_for_one_case_only(commands, monkeypatch):
    commands.load("a.json", FULL)
    text = commands.run("export_cases", "--format", "md")
    assert f"---\n\n## Symptom\n\n{FULL['symptom']}\n\n## Cause\n" in text
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert "1 unchanged" in commands.run("import_cases", "-")
    commands.load("b.json", json.dumps({"title": "B"}))
    with pytest.raises(CommandError, match="one file for each case"):
        commands.run("export_cases", "--format", "markdown")


@pytest.mark.parametrize(
    "heading", ["Solution 1: restart", "解决方案一", "Steps to fix", "恢复步骤"]
)
def test_a_numbered_or_reworded_fix_is_the_resolution(heading):
    case = read(f"# Gears\n## Symptom\nIt stops.\n## {heading}\nRecalibrate.")
    assert case.symptom == "It stops."
    assert case.resolution.endswith("Recalibrate.")
