"""Questions in words that had no good answer, as entries of the inbox."""

import hashlib
import re

from django.http import HttpRequest

from kb.logs.redaction import redact
from kb.models import Case
from kb.search import MAX_QUERY_LENGTH, search_cases
from kb.words.slang import gist_of, without_placeholders

_CRAWLER = re.compile(r"bot\b|crawl|spider|slurp|scrapy|externalhit|preview", re.I)


def is_asked_by_reader(request: HttpRequest) -> bool:
    """And not by a crawler, a chat program's preview of a link, or a browser looking ahead."""
    is_ahead = "prefetch" in request.headers.get("Sec-Purpose", "")
    is_crawler = _CRAWLER.search(request.headers.get("User-Agent", "")[:500])
    return request.method == "GET" and not is_ahead and not is_crawler


def storable_question(words: str) -> str:
    return " ".join(without_placeholders(redact(words)).split())[:MAX_QUERY_LENGTH]


def fingerprint_of(question: str) -> str:
    """The same whatever the filler, the order and the slang; empty for chatter."""
    if not (subjects := gist_of(question).subjects):
        return ""
    return hashlib.sha256(" ".join(["question", *sorted(subjects)]).encode()).hexdigest()


def case_answering(question: str) -> Case | None:
    found = search_cases(question[:MAX_QUERY_LENGTH], limit=1)
    return found.hits[0].case if found.is_answer else None
