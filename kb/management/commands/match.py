"""`faultbook match`: the answer to a log, in the terminal."""

import io
import sys
import traceback
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import translation
from rest_framework.exceptions import APIException

from kb.cli.printing import ERROR_STATUS, print_json, print_report, terminal_language
from kb.cli.remote import RemoteError, ask_portal
from kb.diagnosis import Question, diagnose
from kb.diagnosis.stated_versions import read_versions
from kb.intake import LogRefusedError, LogTooLargeError
from kb.presentation.data import Data, answer_data
from kb.presentation.explanation import explanation_data
from kb.records import describe_errors
from kb.storage_faults import storage_fault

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
            "--explain", action="store_true", help="add the rules and reasons behind the answer"
        )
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
        with translation.override(terminal_language(options["lang"])):
            try:
                answer = self._ask(options)
            except (LogRefusedError, RemoteError) as error:
                raise CommandError(error, returncode=ERROR_STATUS) from error
            except APIException as error:
                problems = (f"--{name}: {text}" for name, text in describe_errors(error.detail))
                raise CommandError(" ".join(problems), returncode=ERROR_STATUS) from error
            except Exception as error:
                if storage_fault(error):
                    raise
                # Python's own status for a crash is 1, which here means "no sure answer".
                traceback.print_exc()
                sys.exit(ERROR_STATUS)
            self._print(answer, options)
        if answer["verdict"] != "match":
            sys.exit(1)

    def _ask(self, options: dict[str, Any]) -> Data:
        stated, explain = read_versions(options["environment"]), options["explain"]
        files = list(_contents(options["files"]))
        if (server := options["server"]) is not None:
            return ask_portal(server, files, stated, settings.FAULTBOOK_API_KEY, explain=explain)
        question = Question.read("", [(name, io.BytesIO(data)) for name, data in files])
        diagnosis = diagnose(replace(question.unnamed_if_alone(), stated=stated))
        answer = answer_data(diagnosis)
        return answer | {"explanation": explanation_data(diagnosis)} if explain else answer

    def _print(self, answer: Data, options: dict[str, Any]) -> None:
        stream = options.get("stdout") or sys.stdout
        if options["json"]:
            print_json(answer, stream)
        else:
            colors = {name: options[name] for name in ("force_color", "no_color")}
            print_report(answer, stream, **colors)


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
