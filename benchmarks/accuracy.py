"""How often the matcher is right on the project's own failures, and on the corpus in ../shared."""

import runpy
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml
from django.db import transaction

from benchmarks.harness import scratch_portal, store

SHARED = Path(__file__).resolve().parents[2] / "shared"

Row = dict[str, Any]


class OwnFailures:
    """The model-written cases of `failures.yaml`, with pastes that must and must not get them."""

    def __init__(self) -> None:
        rows = yaml.safe_load(Path(__file__).with_name("failures.yaml").read_text(encoding="utf-8"))
        fields = ("slug", "kind", "title", "symptom")
        self.cases = [
            {key: row[key] for key in fields if key in row} | {"logs": [row["example"]]}
            for row in rows
        ]
        self.known = [
            {"log": log, "expect": [row["slug"]]} for row in rows for log in row["pastes"]
        ]
        self.lookalikes = [{"log": log, "expect": []} for row in rows for log in row["lookalikes"]]


def outcomes(pastes: list[Row], damage: Callable[[str], str] = str) -> Counter[str]:
    """How many get each of "sure right", "sure wrong", "possible right" and so on, or "none"."""
    counts: Counter[str] = Counter()
    for paste in pastes:
        first = next(iter(_answer(damage(paste["log"]))["matches"]), None)
        is_right = first and first["slug"] in paste["expect"]
        counts[
            f"{first['confidence']} {'right' if is_right else 'wrong'}" if first else "none"
        ] += 1
    return counts


class Evaluation:
    """Runs the corpus's scorer on `match_log()` directly, with no server between."""

    def __init__(self, shared: Path) -> None:
        self._scorer = runpy.run_path(str(shared / "tools" / "score.py"))["match"].__globals__
        self._scorer["match"] = lambda url, log: _answer(log)
        read: Callable[[Path], list[Row]] = self._scorer["read_rows"]
        self.cases = read(shared / "corpus" / "cases.jsonl")
        self.pastes = read(shared / "corpus" / "pastes.jsonl")
        self.known = [paste for paste in self.pastes if paste["expect"]]

    def score(self, pastes: list[Row]) -> Any:
        return self._scorer["score_pastes"]("", pastes)

    def survival(self) -> dict[str, float]:
        return dict(self._scorer["score_damage"]("", self.pastes))

    def sure_without_own_case(self) -> int:
        """With its own case gone, every sure answer to a paste is a wrong one."""
        from kb.models import Case

        count = 0
        for paste in self.known:
            with transaction.atomic():
                Case.objects.filter(slug__in=paste["expect"]).delete()
                count += _answer(paste["log"])["verdict"] == "match"
                transaction.set_rollback(True)
        return count


def _answer(log: str) -> Row:
    from kb.matching import match_log

    answer = match_log(log)
    matches = [
        {"slug": each.case.slug, "confidence": each.confidence, "kind": each.case.kind}
        for each in answer.matches
    ]
    return {"verdict": answer.verdict, "matches": matches}


def main() -> None:
    with scratch_portal():
        from kb.catalogue import load_catalogue
        from kb.models import Case

        own = OwnFailures()
        store(own.cases)
        print("Own failures:", dict(outcomes(own.known)))
        print("Their look-alikes:", dict(outcomes(own.lookalikes)))
        if not SHARED.is_dir():
            print("The corpus: not measured, as ../shared is absent.")
            return
        Case.objects.all().delete()
        evaluation = Evaluation(SHARED)
        store(evaluation.cases)
        print("One example a case:", evaluation.score(evaluation.pastes))
        print("Surviving damage:", {k: f"{v:.0%}" for k, v in evaluation.survival().items()})
        wrongly_sure = evaluation.sure_without_own_case()
        print(f"Sure with the paste's own case removed: {wrongly_sure}/{len(evaluation.known)}")
        Case.objects.all().delete()
        load_catalogue()
        print("The shipped catalogue:", evaluation.score(evaluation.known))


if __name__ == "__main__":
    main()
