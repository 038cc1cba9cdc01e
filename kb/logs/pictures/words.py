"""Whether a space stood where a terminal broke a line. The picture shows nothing there."""

import re

from kb.packs import active_packs, per_packs

_WORD = re.compile(rb"(?<![\w/.-])[a-z]{2,}(?![\w/-])")
_LAST_WORD = re.compile(r"(?:^| )([A-Z]?[a-z]+)$")
_FIRST_WORD = re.compile(r"[a-z]+\b")


def had_space(before: str, after: str) -> bool:
    """As in `no` and `space`, but not in `no` and `de`."""
    if before.endswith(","):
        return True
    if not (last := _LAST_WORD.search(before)) or not (first := _FIRST_WORD.match(after)):
        return False
    one, other, known = last[1].lower().encode(), first[0].encode(), _known_words()
    return one in known and other in known and one + other not in known


@per_packs
def _known_words() -> set[bytes]:
    """Those of the cases, which are the ones that a match may depend on."""
    files = (pack.files[path] for pack in active_packs() for path in pack.paths("cases"))
    return {word for file in files for word in _WORD.findall(file.lower())}
