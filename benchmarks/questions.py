"""How often a question typed as in a team chat gets its case, on the shipped catalogue.

python -m benchmarks.questions [--held-out] [--misses]

Tune without `--held-out`: a set that has been looked at measures nothing.
"""

import json
from argparse import ArgumentParser
from collections.abc import Mapping
from pathlib import Path

import yaml

from benchmarks.harness import report, scratch_portal

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "questions.jsonl"

Questions = Mapping[str, list[str]]  # each with the slugs that answer it


def question_sets(*, held_out: bool) -> dict[str, Questions]:
    sets = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    if not held_out:
        del sets["held_out"]
    if CORPUS.exists():
        rows = map(json.loads, CORPUS.read_text(encoding="utf-8").splitlines())
        sets["corpus"] = {row["text"]: row["expect"] for row in rows}
    return dict(sets)


def measure(name: str, questions: Questions, *, show_misses: bool) -> None:
    from kb.diagnosis import Question, diagnose

    first = among_three = offered = offered_as_good = 0
    for text, expected in questions.items():
        diagnosis = diagnose(Question(text), route=True)
        matches = diagnosis.answer.matches if diagnosis.kind == "log" else ()
        slugs = [case.slug for case in (*(each.case for each in matches), *diagnosis.nearby)][:3]
        is_first = bool(slugs) and slugs[0] in expected
        first += is_first
        among_three += not set(slugs).isdisjoint(expected)
        offered += bool(slugs) and not expected
        offered_as_good += bool(slugs) and not expected and not diagnosis.is_weak
        if show_misses and not is_first and (slugs or expected):
            print(f"  {text} [{diagnosis.kind}]\n    wanted {expected[:3]}\n    got {slugs}")
    having = sum(map(bool, questions.values()))
    lacking = len(questions) - having
    report(f"{name}: right case first", f"{first} of {having}", "≥ 70%", first >= 0.7 * having)
    figure = f"{among_three} of {having}"
    report(f"{name}: among three", figure, "≥ 85%", among_three >= 0.85 * having)
    label = f"{name}: offered with no case ({offered_as_good} not marked weak)"
    report(label, f"{offered} of {lacking}", "≤ 30%", offered <= 0.3 * lacking)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    with scratch_portal():
        from kb.catalogue import load_catalogue
        from kb.search import sync_index

        load_catalogue()
        sync_index()
        for name, questions in question_sets(held_out=options.held_out).items():
            measure(name, questions, show_misses=options.misses)


if __name__ == "__main__":
    main()
