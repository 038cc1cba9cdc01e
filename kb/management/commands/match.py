"""`faultbook match`: the answer to a log, in the terminal."""

import io
import json
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import translation
from rest_framework.exceptions import APIException
from rich.console import Console
from rich.text import Text

from kb.access.middleware import named_language
from kb.api.answers import Data, answer_data
from kb.api.questions import read_files, read_versions
from kb.api.remote import RemoteError, ask_portal
from kb.api.report import report_lines
from kb.intake import LogRefusedError, LogTooLargeError
from kb.matching import match_log
from kb.records import describe_errors
from kb.storage_faults import storage_fault

_ERROR = 2
_ARCHIVE_SLACK = 2**20


class Command(BaseCommand):
    help = "Match logs against the cases. Exit 0 for a sure answer, 1 for none, 2 for an error."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "files",
            nargs="+",
            metavar="FILE",
            help="a log, or a .gz, .zip or .tar.gz of logs; - is standard input",
        )
        parser.add_argument("--json", action="store_true", help="print the API's answer")
        parser.add_argument(
            "--server",
            metavar="URL",
            help="ask this portal instead of the local data, with the key in FAULTBOOK_API_KEY",
        )
        parser.add_argument(
            "--environment",
            action="append",
            default=[],
            metavar="NAME=VERSION",
            help="a version that the log does not state, such as cann=8.0.RC2; may be repeated",
        )
        parser.add_argument(
            "--lang", help="the answer's language, en or zh; by default that of the terminal"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        with translation.override(_language(options["lang"])):
            try:
                answer = self._ask(options)
            except (LogRefusedError, RemoteError) as error:
                raise CommandError(error, returncode=_ERROR) from error
            except APIException as error:
                problems = (f"--{name}: {text}" for name, text in describe_errors(error.detail))
                raise CommandError(" ".join(problems), returncode=_ERROR) from error
            except Exception as error:
                if storage_fault(error):
                    raise
                # Python's own status for a crash is 1, which here means "no sure answer".
                traceback.print_exc()
                sys.exit(_ERROR)
            self._print(answer, options)
        if answer["verdict"] != "match":
            sys.exit(1)

    def _ask(self, options: dict[str, Any]) -> Data:
        environment = read_versions(options["environment"])
        files = list(_contents(options["files"]))
        if options["server"] is not None:
            return ask_portal(options["server"], files, environment, settings.FAULTBOOK_API_KEY)
        logs = read_files((name, io.BytesIO(data)) for name, data in files)
        return answer_data(match_log(logs, environment=environment))

    def _print(self, answer: Data, options: dict[str, Any]) -> None:
        stream: Any = options.get("stdout") or sys.stdout
        is_unicode = (getattr(stream, "encoding", None) or "utf-8").lower().startswith("utf")
        if options["json"]:
            self.stdout.write(json.dumps(answer, ensure_ascii=not is_unicode, indent=2))
            return
        if not is_unicode:
            stream.reconfigure(errors="replace")
        console = Console(
            file=stream,
            soft_wrap=True,
            force_terminal=options["force_color"] or None,
            color_system=None if options["no_color"] else "auto",
        )
        lines = Text("\n").join(Text(text, style) for text, style in report_lines(answer))
        lines.rstrip()
        console.print(lines)


def _language(named: str | None) -> str:
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    language = named_language(named or locale)
    if named and not language:
        raise CommandError("--lang must be en or zh.", returncode=_ERROR)
    return language or settings.LANGUAGE_CODE


def _contents(paths: list[str]) -> Iterator[tuple[str, bytes]]:
    room = settings.FAULTBOOK_MAX_LOG_BYTES + _ARCHIVE_SLACK
    for path in dict.fromkeys(paths):
        try:
            with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as stream:
                data = stream.read(room + 1)
                if path == "-":
                    _drain(stream)
        except OSError as error:
            raise LogRefusedError(f"{path} cannot be read: {error.strerror}.") from error
        if (room := room - len(data)) < 0:
            raise LogTooLargeError
        yield "" if path == "-" else path.encode(errors="replace").decode(), data


def _drain(pipe: IO[bytes]) -> None:
    """Closing the pipe early would kill the job that writes to it."""
    while pipe.read(2**20):
        pass
