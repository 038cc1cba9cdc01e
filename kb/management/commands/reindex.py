from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from kb.models.active_packs import follow_packs
from kb.search import SearchIndexError, rebuild_index, sync_index


class Command(BaseCommand):
    help = "Build the search index anew from the database; searching goes on meanwhile."
    requires_system_checks = []  # they take longer than most of its runs

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--if-needed", action="store_true", help="only catch up, unless the index is unusable"
        )

    def handle(self, *, if_needed: bool, **_: Any) -> None:
        follow_packs()  # a worker runs this through Django's own command
        try:
            if if_needed:
                sync_index()
                self.stdout.write("The search index is current.")
            else:
                self.stdout.write(f"Cases in the new search index: {rebuild_index()}")
        except SearchIndexError as error:
            raise CommandError(f"The search index was not built. {error}", returncode=2) from error
