"""What is wrong with a pack."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction

from kb.catalogue.case_checks import link_problems, matching_problems
from kb.catalogue.installing import Arrival, install
from kb.catalogue.offers import is_case_file
from kb.codes.error_code import LANGUAGES
from kb.exchange.problems import CaseFileError, printable
from kb.models import Case
from kb.models.active_packs import follow_packs
from kb.packs import Pack, PackError, shipped_packs


def data_problems(pack: Pack) -> list[str]:
    """Faults in rules and codes. No pack is installed with one: it could spoil every answer."""
    return [*code_problems(pack)]


def try_cases(pack: Pack) -> tuple[int, list[str], list[str]]:
    """The number of cases, their problems and warnings, beside the shipped ones. All is undone."""
    if not any(map(is_case_file, pack.files)):
        return 0, [], []
    others = [Arrival(each, "") for each in shipped_packs() if each.name != pack.name]
    try:
        with transaction.atomic():
            warnings = install([*others, Arrival(pack, "on trial")]).warnings
            cases = Case.objects.filter(pack=pack.name)
            problems = [
                f"{case.slug}: {problem}"
                for case in cases.published()
                for problem in (*matching_problems(case), *link_problems(case))
            ]
            count = cases.count()
            transaction.set_rollback(True)
    except CaseFileError as error:
        return 0, error.problems, []
    finally:
        follow_packs()
    return count, problems, warnings


def code_problems(pack: Pack) -> Iterator[str]:
    for path in pack.paths("codes"):
        try:
            table = pack.read(path)
        except PackError as error:
            yield str(error)
            continue
        yield from (
            printable(f"{pack.name}/{path}: {each}") for each in _table_problems(path, table)
        )


def _table_problems(path: str, table: Any) -> Iterator[str]:
    if not path.endswith(".yaml"):
        yield "its name must end in .yaml."
    elif path == "codes/structure.yaml":
        yield from () if isinstance(table, dict) else ["it must be a mapping."]
    elif not isinstance(table, dict) or not isinstance(table.get("codes"), dict):
        yield "it needs `family`, `source`, and `codes` with a mapping for each code."
    else:
        yield from (f"it needs `{name}`." for name in ("family", "source") if not _has(table, name))
        for code, entry in table["codes"].items():
            for language in LANGUAGES:
                if not _has(entry, language):
                    yield f"the code {code} needs its meaning under `{language}`."


def _has(mapping: Any, key: str) -> bool:
    return isinstance(mapping, dict) and isinstance(mapping.get(key), str) and bool(mapping[key])
