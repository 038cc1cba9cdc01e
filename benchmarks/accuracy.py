"""How often the matcher is right on the labelled corpus in ../shared, by that corpus's scorer."""

import runpy
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.db import transaction

from benchmarks.harness import scratch_portal, store

SHARED = Path(__file__).resolve().parents[2] / "shared"

Row = dict[str, Any]


class Evaluation:
    """Runs the scorer on `match_log()` directly, with no server between."""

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
    if not SHARED.is_dir():
        print("Accuracy: not measured, as ../shared is absent.")
        return
    with scratch_portal():
        from kb.catalogue import load_catalogue
        from kb.models import Case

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
