"""Cases and codes, from the local data or from a portal, in the API's shapes."""

import getpass
import json
from collections.abc import Mapping
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit

from kb.api.case_data import case_data_with_votes
from kb.api.editing import no_such_case
from kb.api.filtering import filters_in, fit_data
from kb.api.views.codes import code_with_cases
from kb.cli.remote import Portal, RemoteError
from kb.curation import record_feedback
from kb.models import Case
from kb.presentation.data import Data, case_summary
from kb.search import search_cases


class LocalShelf:
    def search(self, words: str, filters: Mapping[str, str], limit: int) -> Data:
        wanted = filters_in(dict(filters))
        found = search_cases(words, filters=wanted, limit=limit)
        return {
            "count": found.total,
            "results": [
                case_summary(hit.case, None) | {"snippet": hit.snippet} | fit_data(wanted, hit.case)
                for hit in found.hits
            ],
            "corrected": found.corrected,
            "weak": found.is_weak,
        }

    def case(self, slug: str) -> Data:
        return case_data_with_votes(self._named(slug), None)

    def code(self, code: str) -> Data:
        return code_with_cases(code, None)

    def vote(self, slug: str, outcome: str, environment: Mapping[str, str]) -> Data:
        case = self._named(slug)
        record_feedback(case, outcome, environment, f"agent of {getpass.getuser()}")
        return {"slug": case.slug, "outcome": outcome}

    def _named(self, slug: str) -> Case:
        if case := Case.objects.readable().named(slug):
            return case
        raise no_such_case(slug)


class PortalShelf:
    def __init__(self, portal: Portal) -> None:
        self._portal = portal

    def search(self, words: str, filters: Mapping[str, str], limit: int) -> Data:
        page = self._get("search/", "results", {"q": words, "page_size": limit, **filters})
        for hit in page["results"]:
            hit.pop("snippet_html", None)
        return {name: page.get(name) for name in ("count", "results", "corrected", "weak")}

    def case(self, slug: str) -> Data:
        try:
            return self._get(f"cases/{slug}/", "slug")
        except RemoteError as error:
            # Renamed or merged. Only the new slug is taken, so that the key goes nowhere else.
            moved = error.__cause__
            if not isinstance(moved, HTTPError) or moved.code != 301:
                raise
            path = urlsplit(moved.headers.get("Location", "")).path
            return self._get(f"cases/{_segment(path.rstrip('/').rpartition('/')[2])}/", "slug")

    def code(self, code: str) -> Data:
        return self._get(f"codes/{_segment(code)}/", "code")

    def vote(self, slug: str, outcome: str, environment: Mapping[str, str]) -> Data:
        body = json.dumps({"outcome": outcome, "environment": environment}).encode()
        answer = self._portal.request(f"cases/{slug}/feedback/", {}, body, "application/json")
        return self._having("outcome", answer)

    def _get(self, route: str, field: str, query: Data | None = None) -> Data:
        return self._having(field, self._portal.request(route, query or {}))

    def _having(self, field: str, answer: Data) -> Data:
        if field not in answer:
            raise self._portal.not_a_portal()
        return answer


def _segment(text: str) -> str:
    return quote(text.replace("/", " ").strip(".") or " ", safe="")
