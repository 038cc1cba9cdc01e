"""Tries a pack's cases as the portal would answer with them."""

from django.db import transaction

from kb.catalogue.case_checks import link_problems, matching_problems
from kb.catalogue.installing import Arrival, install
from kb.catalogue.offers import is_case_file
from kb.exchange.problems import CaseFileError
from kb.models import Case
from kb.models.active_packs import follow_packs
from kb.packs import Pack, shipped_packs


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
