"""The index on an OpenSearch cluster, which any number of web nodes write to.

Each document's version is the number of its change, and a withdrawn case stays as an empty
document, so the cluster itself refuses a slow node's older write.
"""

import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

from opensearchpy import ConnectionError as UnreachableError
from opensearchpy import NotFoundError, OpenSearch, OpenSearchException, TransportError

from kb.search.documents import INDEX_VERSION, Document, read_documents
from kb.search.engine import Plan, Ranking, Reading, Scope, SearchIndexError
from kb.search.watermark import Watermark
from kb.words.terms import is_word

_READ_SECONDS = 2
_WRITE_SECONDS = 60
_REST_SECONDS = 5  # for which readers leave the cluster alone after it failed to answer
_BATCH_SIZE = 500
_MAX_WORDS = 50
_WATERMARK_ID = "watermark"
_DEFINITION = {
    "settings": {
        "number_of_shards": 1,
        "auto_expand_replicas": "0-2",
        "max_terms_count": 1_000_000,
        "analysis": {
            # The default of 255 would cut the filter term of a long tag in two.
            "tokenizer": {"terms": {"type": "whitespace", "max_token_length": 4000}},
            "analyzer": {"impacts": {"tokenizer": "terms", "filter": "delimited_term_freq"}},
        },
        # A term's frequency is its impact, and the query's boost holds its rarity.
        "similarity": {
            "impact": {"type": "scripted", "script": {"source": "return query.boost * doc.freq;"}}
        },
    },
    "mappings": {
        "dynamic": False,
        "_source": {"includes": ["watermark"]},
        "properties": {
            "case": {"type": "long"},
            "words": {"type": "keyword"},
            "terms": {
                "type": "text",
                "analyzer": "impacts",
                "index_options": "freqs",
                "norms": False,
                "similarity": "impact",
            },
        },
    },
}


class OpenSearchEngine:
    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        prefix, _, name = parts.path.rpartition("/")
        # With the version in the name, nodes of two releases do not rebuild each other's index.
        self._alias = f"{name or 'faultbook'}-v{INDEX_VERSION}"
        address = parts._replace(path=prefix).geturl()
        self._client = OpenSearch(address, timeout=_WRITE_SECONDS, max_retries=0, pool_maxsize=20)
        self._resting_until = 0.0

    def open(self) -> "OpenSearchIndex | None":
        if time.monotonic() < self._resting_until:
            raise SearchIndexError("OpenSearch did not answer a moment ago.")
        with self.calling() as client:
            try:
                found = client.get(
                    index=self._alias, id=_WATERMARK_ID, request_timeout=_READ_SECONDS
                )
                watermark = Watermark(**found["_source"]["watermark"])
            except (LookupError, TypeError):
                return None
            except TransportError as error:
                # Missing, closed, or without a shard that can be read.
                if error.status_code in (400, 404, 500, 503):
                    return None
                raise
        return OpenSearchIndex(self, found["_index"], watermark)

    def build(self, documents: Iterable[Document], watermark: Watermark) -> None:
        name = f"{self._alias}-{time.time_ns():020}"
        with self.calling() as client:
            client.indices.create(index=name, body=_DEFINITION | {"aliases": {_door(name): {}}})
        try:
            self.write(name, ((each, watermark.number) for each in documents), watermark)
        except BaseException:
            with suppress(OpenSearchException):
                client.indices.delete(index=name, request_timeout=_READ_SECONDS)
            raise
        with self.calling() as client:
            ours = client.indices.get_alias(index=f"{self._alias}-*", expand_wildcards="all")
            # What began later is another node's build, which will replace this one in turn.
            actions: list[Any] = [{"add": {"index": name, "alias": self._alias}}]
            actions += [
                {"remove_index": {"index": other}}
                for other, details in ours.items()
                if self._alias in details["aliases"]
                or (_door(other) in details["aliases"] and other < name)
            ]
            client.indices.update_aliases(body={"actions": actions})

    def write(
        self, name: str, numbered: Iterator[tuple[Document, int]], watermark: Watermark
    ) -> None:
        while batch := list(islice(numbered, _BATCH_SIZE)):
            self._put(name, [(str(each.case_id), number, _body(each)) for each, number in batch])
        with self.calling() as client:
            if client.indices.refresh(index=name)["_shards"]["failed"]:
                raise SearchIndexError(f"OpenSearch could not refresh {name}.")
        self._put(name, [(_WATERMARK_ID, watermark.number, {"watermark": asdict(watermark)})])

    @contextmanager
    def calling(self) -> Iterator[OpenSearch]:
        try:
            yield self._client
        except OpenSearchException as error:
            if isinstance(error, UnreachableError):
                self._resting_until = time.monotonic() + _REST_SECONDS
            # Only the kind of error: its text may quote the query, which may be from a log.
            is_answer = isinstance(error, TransportError) and isinstance(error.status_code, int)
            cause = f"status {error.args[0]}" if is_answer else type(error).__name__
            if isinstance(error, NotFoundError):
                cause = "the index is gone"
            raise SearchIndexError(f"OpenSearch failed ({cause}).") from None

    def _put(self, name: str, entries: list[tuple[str, int, dict[str, Any]]]) -> None:
        lines: list[Any] = []
        for key, number, body in entries:
            lines += [
                {"index": {"_id": key, "version": number, "version_type": "external_gte"}},
                body,
            ]
        with self.calling() as client:
            answer = client.bulk(body=lines, index=_door(name), require_alias=True)
        for item in answer["items"]:
            if item["index"]["status"] not in (200, 201, 409):  # 409: a newer change is there
                raise SearchIndexError(f"OpenSearch refused a write: {item['index']['error']}")


class OpenSearchIndex:
    is_fragmented = False

    def __init__(self, engine: OpenSearchEngine, name: str, watermark: Watermark) -> None:
        self._engine, self._name, self.watermark = engine, name, watermark

    def count(self, terms: Collection[str]) -> Mapping[str, int]:
        if not terms:
            return {}
        filters = {term: {"term": {"terms": term}} for term in terms}
        answer = self._search({"aggs": {"terms": {"filters": {"filters": filters}}}})
        buckets = answer["aggregations"]["terms"]["buckets"]
        return {term: bucket["doc_count"] for term, bucket in buckets.items()}

    def containing(self, fragment: str) -> Iterable[str]:
        pattern = f'.*"{fragment}".*'  # a term holds no quotation mark
        words = {"terms": {"field": "words", "include": pattern, "size": _MAX_WORDS}}
        answer = self._search({"query": {"regexp": {"words": pattern}}, "aggs": {"words": words}})
        return [bucket["key"] for bucket in answer["aggregations"]["words"]["buckets"]]

    def resembling(self, word: str, slips: int) -> Iterable[str]:
        options = {"max_edits": slips, "prefix_length": 0, "size": _MAX_WORDS}
        suggester = {"field": "words", "suggest_mode": "always", **options}
        answer = self._search({"suggest": {"words": {"text": word, "term": suggester}}})
        return [each["text"] for entry in answer["suggest"]["words"] for each in entry["options"]]

    def rank(self, plan: Plan, scope: Scope, limit: int) -> Ranking:
        words = [
            {"dis_max": {"queries": [{"bool": {"must": _boosted(each)}} for each in word.readings]}}
            for word in plan.words
        ]
        shares = [
            {"constant_score": {"filter": query, "boost": word.share}}
            for word, query in zip(plan.words, words, strict=True)
        ]
        enough = {"query": {"bool": {"should": shares}}, "min_score": plan.needed}
        filters: list[Any] = [{"function_score": enough}]
        filters += [{"term": {"terms": term}} for term in scope.terms]
        if scope.within is not None:
            filters.append({"terms": {"case": list(scope.within)}})
        query = {
            "should": [*words, *_boosted(plan.bonuses)],
            "filter": filters,
            "must_not": {"terms": {"case": list(scope.without)}},
        }
        order = {"sort": ["_score", "case"], "size": limit, "stored_fields": "_none_"}
        hits = self._search({"query": {"bool": query}, "track_total_hits": True, **order})["hits"]
        return Ranking(hits["total"]["value"], [tuple(hit["sort"]) for hit in hits["hits"]])

    def update(self, changes: Mapping[int, int], watermark: Watermark) -> None:
        numbered = ((each, changes[each.case_id]) for each in read_documents(changes))
        self._engine.write(self._name, numbered, watermark)

    def _search(self, body: dict[str, Any]) -> Any:
        with self._engine.calling() as client:
            return client.search(
                index=self._name,
                body={"size": 0, "track_total_hits": False} | body,
                allow_partial_search_results=False,
                request_timeout=_READ_SECONDS,
            )


def _door(name: str) -> str:
    """Writes go through an alias: by its name, a removed index would be made again, empty."""
    return f"{name}-write"


def _body(document: Document) -> dict[str, Any]:
    return {
        "case": document.case_id,
        "terms": document.text,
        "words": list(filter(is_word, document.impacts)),
    }


def _boosted(reading: Reading) -> list[Any]:
    return [{"term": {"terms": {"value": term, "boost": boost}}} for term, boost in reading.items()]
