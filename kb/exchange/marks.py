"""What an export writes beside a case's fields, so that an import knows where a record began."""

import hashlib
import json
from typing import Any

from kb.models import Case
from kb.records import to_record


def state_mark(case: Case) -> str:
    """Of the content, so it means the same in every portal. The letter keeps it text in a sheet."""
    filled = {name: value for name, value in to_record(case).items() if value}
    return "r" + hashlib.sha256(json.dumps(filled, sort_keys=True).encode()).hexdigest()[:12]


def exported_record(case: Case) -> dict[str, Any]:
    pack = {"pack": case.pack} if case.pack and not case.is_edited else {}
    return to_record(case) | pack | {"based_on": state_mark(case)}
