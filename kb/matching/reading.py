"""Files as the matcher reads them."""

from collections.abc import Sequence
from dataclasses import replace

from kb.intake import LogFile
from kb.signatures.log import Log
from kb.versions import Environment, read_environment


def logs_of(files: Sequence[LogFile]) -> list[Log]:
    logs = [Log(file.text, file.name, file.kept) for file in files]
    Log.read_together(logs)
    return logs


def versions_in(files: Sequence[LogFile]) -> Environment:
    return Environment.combined(map(_versions, files))


def _versions(file: LogFile) -> Environment:
    found = read_environment(file.text).in_file(file.name)
    placed = (replace(each, line=file.number_of(each.line)) for each in found.statements)
    return replace(found, statements=tuple(placed))
