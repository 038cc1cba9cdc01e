"""What each raw query of matching saves: the same work, with the ORM's query in its place."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any
from unittest.mock import patch

from benchmarks.catalogue import generate_records, sample_paste
from benchmarks.harness import median_times, report, scratch_portal, store

CASES = 3000
WORTH_KEEPING = 1.1


def _cases_by_id(ids: Sequence[int]) -> list[Any]:
    from kb.models import Case

    return list(Case.objects.filter(pk__in=ids).order_by())


def _stored_profiles(ids: Collection[int], version: str) -> list[Any]:
    from kb.models import CaseDigest
    from kb.signatures.profile import Profile

    rows = CaseDigest.objects.filter(pk__in=ids, version=version).values_list("pk", "profile")
    return [(pk, Profile.from_json(text)) for pk, text in rows.order_by("pk")]


def _cases_by_key(keys: Collection[int]) -> Iterator[tuple[int, list[int]]]:
    from kb.models import MatchKey
    from kb.models.match_keys import MAX_CASES_PER_KEY, TIER_STEP

    found: defaultdict[int, list[int]] = defaultdict(list)
    rows = MatchKey.objects.filter(key__in=keys).order_by("key", "tier", "case_id")
    for key, tier, case_id in rows.values_list("key", "tier", "case_id"):
        if not tier or len(found[key]) < MAX_CASES_PER_KEY:
            found[key].append(tier * TIER_STEP + case_id)
    yield from found.items()


def _insert(rows: Sequence[tuple[int, int, int]]) -> None:
    from kb.models import MatchKey

    MatchKey.objects.bulk_create(MatchKey(key=k, tier=tier, case_id=pk) for k, tier, pk in rows)


def _compare(label: str, work: Callable[[], object], target: str, orm: object, rounds: int) -> None:
    def run(with_orm: bool) -> None:
        with patch(target, orm) if with_orm else nullcontext():
            work()

    times = median_times({"raw": partial(run, False), "orm": partial(run, True)}, rounds)
    ratio, name = times["orm"] / times["raw"], target.rpartition(".")[2]
    is_met = ratio >= WORTH_KEEPING
    report(f"{label}, {name}: ORM / raw SQL", f"{ratio:.2f}x", f">= {WORTH_KEEPING}x", is_met)


def main() -> None:
    with scratch_portal():
        from django.db import transaction

        from kb.matching import match_log

        records = list(generate_records(CASES + 100))
        store(records[:CASES])
        some = records[: CASES : CASES // 8]
        pastes = {
            "A 20 KB paste": [sample_paste(record) for record in some],
            "An error alone": [record["logs"][0] for record in some],
        }

        def match(texts: list[str]) -> None:
            for text in texts:
                match_log(text)

        def save() -> None:
            with transaction.atomic():
                store(records[CASES:])
                transaction.set_rollback(True)

        for label, texts in pastes.items():
            work = partial(match, texts)
            _compare(label, work, "kb.matching.verdicts.cases_by_id", _cases_by_id, 61)
            _compare(label, work, "kb.matching.candidates.stored_profiles", _stored_profiles, 61)
            _compare(label, work, "kb.matching.candidates.cases_by_key", _cases_by_key, 61)
        _compare("An import", save, "kb.models.match_keys._insert", _insert, 7)


if __name__ == "__main__":
    main()
