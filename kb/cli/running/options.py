"""The options of `faultbook run`, which are read before Django is loaded."""

import argparse

HELP = "Run a command, and diagnose its output if it fails. The exit status is the command's."


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--server",
        metavar="URL",
        help="ask this portal instead of the local data, with the key in FAULTBOOK_API_KEY",
    )
    parser.add_argument(
        "--lang", help="the answer's language, en or zh; by default that of the terminal"
    )
    parser.add_argument("command", nargs=argparse.REMAINDER, metavar="-- COMMAND...")


def read_options(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="faultbook run", description=HELP)
    add_options(parser)
    options = parser.parse_args(arguments)
    options.command = options.command[options.command[:1] == ["--"] :]
    if not options.command:
        parser.error("name a command, as in: faultbook run -- python train.py")
    return options
