"""`faultbook run`. portal.cli starts the job before Django is loaded; the reporter comes here."""

import argparse
import sys
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from kb.cli.printing import ERROR_STATUS, answering, print_answer
from kb.cli.running import AS_REPORTER
from kb.cli.running.options import HELP, add_options
from kb.cli.running.reporting import report_on


class Command(BaseCommand):
    help = HELP
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(AS_REPORTER, action="store_true", help=argparse.SUPPRESS)
        add_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if not options["as_reporter"]:
            raise CommandError("Start it as `faultbook run -- COMMAND`.", returncode=ERROR_STATUS)
        with answering(options["lang"]):
            print_answer(report_on(sys.stdin.buffer, options["server"]), options)
