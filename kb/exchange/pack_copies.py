"""Exported cases that are word for word their pack's. They are no edits where they arrive."""

import re
from collections.abc import Sequence

from kb.exchange.marks import state_mark
from kb.exchange.problems import CheckedRecord
from kb.models import Case, PackCase
from kb.records import RECORD_FIELDS

_NAME = re.compile(r"[\w.-]{1,60}")


def pack_copied(records: Sequence[CheckedRecord], case: Case) -> str | None:
    """The pack's name, unless `case`, which the records give, was edited in the file."""
    name, mark = (records[-1].record.mark(each) for each in ("pack", "based_on"))
    return name if _NAME.fullmatch(name) and mark == state_mark(case) else None


def is_slug_free(slug: str) -> bool:
    return not PackCase.objects.filter(slug=slug).exists()


def follow_their_packs(cases: Sequence[Case]) -> None:
    """For cases just added: when their pack comes, it updates them as its own."""
    PackCase.objects.bulk_create(
        PackCase(
            slug=case.slug,
            pack=case.pack,
            case_id=case.pk,
            record={name: getattr(case, name) for name in RECORD_FIELDS},
        )
        for case in cases
        if case.pack
    )
