"""`faultbook upgrade`: what an upgrade fixes, and what it runs into."""

import sys
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import translation

from kb.cli.printing import ERROR_STATUS, print_json, terminal_language
from kb.diagnosis.upgrade import UpgradeError, plan_upgrade, typed_versions
from kb.presentation.upgrade import upgrade_data, upgrade_lines
from kb.versions import Environment


class Command(BaseCommand):
    help = "List the known failures that an upgrade leaves behind, and those it runs into."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        for name, meaning in (("from", "the versions now"), ("to", "the versions that change")):
            parser.add_argument(
                f"--{name}",
                required=True,
                nargs="+",
                action="extend",
                metavar="NAME=VERSION",
                help=meaning,
            )
        parser.add_argument("--json", action="store_true", help="print the answer as JSON")
        parser.add_argument(
            "--lang", help="the answer's language, en or zh; by default that of the terminal"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        with translation.override(terminal_language(options["lang"])):
            try:
                before = Environment().overridden(typed_versions(options["from"]))
                data = upgrade_data(plan_upgrade(before, typed_versions(options["to"])))
            except UpgradeError as error:
                raise CommandError(str(error), returncode=ERROR_STATUS) from error
            if options["json"]:
                print_json(data, options.get("stdout") or sys.stdout)
            else:
                self.stdout.write("\n".join(upgrade_lines(data)))
