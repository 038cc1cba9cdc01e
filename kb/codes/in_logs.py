"""Lets a code be found in a log for no more than being listed in a pack."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from kb.codes.dictionary import codes_of
from kb.packs import active_packs, shipped_packs

# A bare number is as likely a size or an id.
_LABEL = r"\w{0,12}(?i:code|err|error|errno|status|ret|码)(?: is)?[ =:：(\[]{0,4}"


def rules_for_listed_codes() -> Iterator[dict[str, Any]]:
    """Rules of the kind `codes_in_logs`.

    The shipped packs have patterns for all their codes, and reading those would slow each start.
    """
    shipped = {pack.name for pack in shipped_packs()}
    for pack in active_packs():
        codes = [] if pack.name in shipped else [entry.code for entry in codes_of(pack)]
        if names := [code for code in codes if not code.lstrip("-").isdecimal()]:
            pattern = _any_of(names)
            rule = {"pattern": rf"{pattern}(?![.-]\d)", "trigger": pattern, "cues": names}
            for place in ("heading", "brackets"):
                yield {"name": "listed-codes", "pack": pack.name, "place": place} | rule
        if numbers := [code for code in codes if code.lstrip("-").isdecimal()]:
            pattern = _any_of(numbers)
            rule = {"pattern": rf"{_LABEL}(?<![\d-])({pattern})(?!\.\d)", "trigger": pattern}
            yield {"name": "listed-numbers", "pack": pack.name} | rule


def _any_of(codes: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(codes, key=len, reverse=True)))})"
