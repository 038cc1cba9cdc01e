import argparse
import re
import tomllib
from pathlib import Path

import pytest
from django.core.management import BaseCommand, get_commands, load_command_class

ROOT = Path(__file__).parents[2]
COMMANDS = sorted(name for name, app in get_commands().items() if app == "kb")


def options(parser):
    for action in parser._actions:
        if action.help == argparse.SUPPRESS:
            continue
        yield from (name for name in action.option_strings if name.startswith("--"))
        if isinstance(action.choices, dict):
            for name, subparser in action.choices.items():
                yield name
                yield from options(subparser)


def test_the_table_of_settings_has_each_setting_that_is_read_and_no_other():
    sources = "".join(
        path.read_text() for top in ("portal", "kb") for path in (ROOT / top).rglob("*.py")
    )
    read = set(re.findall(r'"(FAULTBOOK_[A-Z_]+)"', sources))

    listed = re.findall(
        r"^\| `(FAULTBOOK_\w+)` \|", (ROOT / "docs/operations.md").read_text(), re.M
    )

    assert "FAULTBOOK_DATA" in read
    assert sorted(listed) == sorted(read)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_a_section_with_each_of_its_options(name):
    own = set(options(load_command_class("kb", name).create_parser("faultbook", name)))
    own -= set(options(BaseCommand().create_parser("faultbook", name)))

    section = re.search(
        rf"^## {name}\n(.*?)(?=^## |\Z)", (ROOT / "docs/commands.md").read_text(), re.M | re.S
    )

    assert section, f"docs/commands.md has no section on {name}"
    assert [option for option in sorted(own) if not re.search(rf"{option}\b", section[1])] == []


def test_each_dependency_is_pinned():
    def names(text):
        return {re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", line)[0]).lower() for line in text}

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    groups = [
        project["project"]["dependencies"],
        *project["project"]["optional-dependencies"].values(),
        *project["dependency-groups"].values(),
    ]
    pins = re.findall(r"^[\w.-]+==[\w.]+$", (ROOT / "constraints.txt").read_text(), re.M)

    assert names(line for group in groups for line in group) - names(pins) == set()
