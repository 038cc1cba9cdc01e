"""`faultbook mcp`: tools for a coding agent, on standard input and output."""

from importlib.util import find_spec
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from kb.cli.printing import ERROR_STATUS, terminal_language
from kb.cli.remote import RemoteError


class Command(BaseCommand):
    help = "Serve a coding agent over the Model Context Protocol, on standard input and output."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--server",
            metavar="URL",
            help="ask this portal instead of the local data, with the key in FAULTBOOK_API_KEY",
        )
        parser.add_argument(
            "--lang", help="the answers' language, en or zh; by default that of the terminal"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if not find_spec("mcp"):
            raise CommandError(
                "This needs Faultbook's extra `mcp`: pip install '.[mcp]' in its checkout.",
                returncode=ERROR_STATUS,
            )
        from kb.agents.server import make_server

        try:
            server = make_server(options["server"], terminal_language(options["lang"]))
        except RemoteError as error:
            raise CommandError(error, returncode=ERROR_STATUS) from error
        server.run()
