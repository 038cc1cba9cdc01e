import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from rich.console import Console
from rich.progress import Progress as ProgressBar

from kb.admin.differences import differences
from kb.catalogue.shipped import load_if_named
from kb.exchange.importing import Change, Import, Progress
from kb.exchange.problems import CaseFile, CaseFileError, printable
from kb.exchange.reading import FORMATS, MAX_FILE_BYTES, read_file
from kb.search import SearchIndexError, sync_index

_LONG = 1000  # records; into a pipe or a log, a shorter import reports no progress
_REFRESH_EVERY = 100  # records
_MARKS = {"removed": "-", "added": "+"}


class Command(BaseCommand):
    help = "Add or update cases by slug, all or nothing, from case files or gh's list of issues."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="- is standard input")
        parser.add_argument("--dry-run", action="store_true", help="only show what would change")
        parser.add_argument(
            "--format", choices=FORMATS, default="", help="by default, from the name or the content"
        )

    def handle(self, *args: Any, files: list[str], dry_run: bool, **options: Any) -> None:
        for stream in (self.stdout, self.stderr):
            if reconfigure := getattr(stream, "reconfigure", None):
                reconfigure(encoding="utf-8", errors="replace")
        try:
            job = Import([_read(name, options["format"]) for name in files])
            load_if_named(job.records)
            with closing(job.preview() if dry_run else job.apply()) as steps:
                self._follow(steps, is_quiet=not options["verbosity"])
        except CaseFileError as error:
            raise CommandError(f"{error}\nNothing was changed.", returncode=2) from error
        if dry_run:
            for change in job.changes:
                self._describe(change)
        else:
            job.try_signatures()
            try:
                sync_index()
            except SearchIndexError as error:
                job.warnings.append(f"The cases are saved, but not yet in the index. {error}")
        for warning in job.warnings:
            self.stderr.write(f"Warning: {warning}", self.style.WARNING)
        counts = f"{job.added} added, {job.updated} updated, {job.unchanged} unchanged."
        self.stdout.write(f"Dry run, nothing saved: {counts}" if dry_run else counts)

    def _follow(self, steps: Iterable[Progress], *, is_quiet: bool) -> None:
        has_bar = self.stderr.isatty() and not is_quiet
        # Refreshing by itself takes a thread, beside which saving would keep to one core.
        with ProgressBar(
            console=Console(stderr=True), auto_refresh=False, transient=True, disable=not has_bar
        ) as bar:
            task, reported = bar.add_task(""), set()
            for step in steps:
                bar.update(task, description=step.stage, completed=step.done, total=step.total)
                if step.done % _REFRESH_EVERY == 0:
                    bar.refresh()
                tenth = (step.stage, 10 * step.done // step.total)
                if step.total >= _LONG and not (has_bar or is_quiet or tenth in reported):
                    reported.add(tenth)
                    self.stderr.write(f"{step.stage}: {step.done} of {step.total}", str)

    def _describe(self, change: Change) -> None:
        case = change.after
        action = "update" if change.before else "add"
        self.stdout.write(printable(f"{action} {case.slug} ({case.state}): {case.title}"))
        for difference in differences(change.before, case) if change.before else []:
            self.stdout.write(f"  {difference.part.replace('-', '.')}")
            for line in (each for each in difference.lines if each.kind in _MARKS):
                text = "".join(piece for piece, _is_changed in line.pieces)
                self.stdout.write(f"    {_MARKS[line.kind]} {printable(text)}")


def _read(name: str, file_format: str) -> CaseFile:
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise CaseFileError(f"Cannot read {name}: {error.strerror}.") from error
    name = "standard input" if name == "-" else name
    file = read_file(name, data, file_format)
    # An empty portal exports such a file, but so does a command that failed earlier in a pipe.
    return file if file.records else CaseFile([], [*file.warnings, f"{name} holds no cases."])
