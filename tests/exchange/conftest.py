import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.curation.conftest import contributor, curator, sign_in

__all__ = ["contributor", "curator", "sign_in"]


class Commands:
    """The commands as a user runs them, on files in one folder."""

    def __init__(self, folder):
        self.folder = folder
        self.errors = ""

    def run(self, *arguments):
        output, errors = io.StringIO(), io.StringIO()
        call_command(*arguments, stdout=output, stderr=errors)
        self.errors = errors.getvalue()
        return output.getvalue()

    def write(self, name, content):
        if isinstance(content, list | dict):
            content = json.dumps(content)
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    def load(self, name, content, *options):
        return self.run("import_cases", self.write(name, content), *options)

    def refusal(self, name, content):
        """The message, once it is certain that the status is 2 and nothing changed."""
        before = self.run("export_cases")
        with pytest.raises(CommandError) as raised:
            self.load(name, content)
        assert raised.value.returncode == 2
        assert self.run("export_cases") == before
        assert name in str(raised.value)
        return str(raised.value)

    def export(self, file_format):
        path = self.folder / f"export.{file_format.replace('markdown', 'zip')}"
        self.run("export_cases", "--output", str(path))
        return path.read_bytes()


@pytest.fixture
def commands(db, tmp_path):
    return Commands(tmp_path)
