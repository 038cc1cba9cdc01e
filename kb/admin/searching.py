"""The workbench's search: plain substrings, in drafts too and in every language."""

import json

from django.conf import settings
from django.db.models import Q
from django.utils.text import smart_split, unescape_string_literal

from kb.curation.picking import PARTS
from kb.models.case import TRANSLATED_FIELDS

_MAX_WORDS = 20
_TEXTS = ("slug", "component", *TRANSLATED_FIELDS)
_DOCUMENTS = ("phrasings", "tags", "signature", "translations", "logs", "sources")
# Every such document has these names in it, so for them only the values are searched.
_KEYS = " ".join(["all any none text source environment url", *TRANSLATED_FIELDS])
_VALUES = (
    "phrasings",
    "tags",
    *(f"signature__{part}" for part in PARTS),
    *(
        f"translations__{code}__{name}"
        for code, _ in settings.LANGUAGES
        for name in TRANSLATED_FIELDS
    ),
)


def having_words(query: str) -> Q:
    """Every word, or phrase in quotes, must be somewhere in the case."""
    having = Q()
    for word in list(smart_split(query.replace("\0", "")))[:_MAX_WORDS]:
        is_quoted = len(word) > 1 and word[0] == word[-1] and word[0] in "\"'"
        having &= _having(unescape_string_literal(word) if is_quoted else word)
    return having


def _having(word: str) -> Q:
    places = [(name, word) for name in _TEXTS]
    # SQLite holds JSON with Chinese as \u escapes, and PostgreSQL as it is.
    spellings = {json.dumps(word, ensure_ascii=choice)[1:-1] for choice in (True, False)}
    if word.lower() in _KEYS:
        places += [(name, word) for name in _VALUES]
    else:
        places += [(name, spelling) for name in _DOCUMENTS for spelling in spellings]
    return Q(*((f"{name}__icontains", text) for name, text in places), _connector=Q.OR)
