from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from kb.catalogue.case_checks import completeness_problems, link_problems, matching_problems
from kb.models import Case
from kb.packs import shipped_packs


class Command(BaseCommand):
    help = (
        "Check that every published case finds its own examples first and sure, and no other's. "
        "Shipped cases must also have sources and both languages."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        # portal.cli reads it, before the command starts.
        parser.add_argument(
            "--no-catalogue", action="store_true", help="do not load the shipped cases first"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        shipped = {pack.name for pack in shipped_packs()}
        cases, count = Case.objects.published(), 0
        for case in cases.iterator():
            problems = [*matching_problems(case), *link_problems(case)]
            if case.pack in shipped:
                problems += completeness_problems(case)
            for problem in problems:
                self.stdout.write(f"{case.slug}: {problem}")
            count += len(problems)
        if count:
            raise CommandError(f"{count} problems in {cases.count()} cases.")
        self.stdout.write(f"{cases.count()} cases checked, no problems.")
