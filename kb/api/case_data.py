"""A case as the API shows it, and the way back to a record."""

from typing import Any

from django.http import HttpRequest
from django.utils.translation import get_language

from kb.addresses import absolute_url
from kb.curation import confirmed_versions
from kb.models import Case
from kb.models.case import TRANSLATED_FIELDS
from kb.presentation.data import Data
from kb.records import to_record

# Shown beside the record, and passed over when it is sent back.
ADDED_FIELDS = (
    "url",
    "pack",
    "original_language",
    "revision",
    "created_at",
    "updated_at",
    "confirmed_on",
)


def case_data(case: Case, request: HttpRequest | None) -> Data:
    """A reader who names a language gets that translation on top, and the original below."""
    record = to_record(case)
    language = get_language()
    if request and _reads_in_a_language(request) and language in case.translations:
        text = case.written_text(language)
        record |= {name: getattr(text, name) for name in TRANSLATED_FIELDS}
        others = {key: fields for key, fields in case.written_texts.items() if key != language}
        record |= {"language": language, "translations": others}
    return record | {
        "url": absolute_url(case.get_absolute_url(), request),
        "pack": case.pack,
        "original_language": case.language,
        "revision": case.revision,
        "created_at": case.created_at,
        "updated_at": case.updated_at,
    }


def case_data_with_votes(case: Case, request: HttpRequest | None) -> Data:
    confirmed = [{"environment": each, "count": count} for each, count in confirmed_versions(case)]
    return case_data(case, request) | {"confirmed_on": confirmed}


def _reads_in_a_language(request: HttpRequest) -> bool:
    names_language = "lang" in request.GET or "HTTP_ACCEPT_LANGUAGE" in request.META
    return request.method == "GET" and names_language


def with_original_on_top(fields: Data, original_language: Any, case: Case) -> Data:
    """Undoes the exchange of languages that `case_data` made, in a checked record."""
    translations = dict(fields.get("translations", {}))
    if original_language not in list(translations) or "language" not in fields:
        return fields
    language, original = fields["language"], translations.pop(original_language)
    if language == original_language or language in translations:
        return fields
    stored = case.translations.get(language, {})
    translation = {}
    for name in TRANSLATED_FIELDS:
        text = fields.get(name, stored.get(name))
        # Where the translation had a gap, the reader was shown the original's text.
        if text and (name in stored or text not in (getattr(case, name), original.get(name))):
            translation[name] = text
    if translation:
        translations[language] = translation
    own = {name: original.get(name, "") for name in TRANSLATED_FIELDS}
    return fields | own | {"language": original_language, "translations": translations}
