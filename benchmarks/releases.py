"""The shipped indexes of releases: on real errors, against the catalogue, and their cost."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml
from packaging.version import Version

from benchmarks.harness import report, scratch_portal
from kb.releases import Fact, NameFact, fact_about
from kb.releases.frames import REACH
from kb.releases.packages import component_of, indexed_packages
from kb.signatures import extract_signature
from kb.versions import Environment
from kb.versions.applicability import judge

if TYPE_CHECKING:
    from kb.models import Case


def _has(fact: Fact, version: str) -> bool:
    return any(
        Version(each.first) <= Version(version) <= Version(each.last) for each in fact.present
    )


def _facts(log: str) -> list[Fact]:
    from kb.diagnosis import Question, diagnose

    return [each.fact for each in diagnose(Question(log)).releases]


def _outcome(row: dict[str, Any]) -> str:
    for fact in _facts(row["log"]):
        agrees = (
            fact.package == row["package"]
            and all(_has(fact, each) for each in row.get("works_on", ()))
            and not any(_has(fact, each) for each in row.get("fails_on", ()))
        )
        return "right" if agrees else "at odds"
    return "silent"


def real_errors() -> None:
    rows = yaml.safe_load(Path(__file__).with_name("release_errors.yaml").read_text())
    outcomes = [_outcome(row) for row in rows["theirs"]]
    for row, outcome in zip(rows["theirs"], outcomes, strict=True):
        if outcome != "right":
            print(f"{outcome}: {row['source']}")
    right, total = outcomes.count("right"), len(outcomes)
    report(
        "A fact that agrees with the thread", f"{right} of {total}", "85%", right >= 0.85 * total
    )
    noise = sum(bool(_facts(log)) for log in rows["others"])
    report("A fact where none is due", f"{noise} of {len(rows['others'])}", "0", not noise)


def _facts_of(case: "Case") -> Iterator[Fact]:
    for log in case.log_texts:
        if cause := extract_signature(log).cause:
            above = log.split("\n")[: cause.line - 1][-REACH:]
            fact = fact_about(cause.text, reversed(above), {})
            if fact and component_of(fact.package) in {*case.affects, *case.fixed_in}:
                yield fact


def _impossible(case: "Case", fact: Fact) -> list[str]:
    """Releases that the case is said to affect, though they cannot print its error."""
    name = component_of(fact.package)
    package = next(each for each in indexed_packages().values() if each.name == fact.package)
    ranges = [{name: each[name]} if name in each else {} for each in (case.affects, case.fixed_in)]
    # A case that names only its fix makes no claim about where the failure began.
    first = Version("0" if name in case.affects else fact.present[0].first)
    return [
        version
        for version, *_ in package.index.releases
        if Version(version) >= first
        and judge(ranges[0], ranges[1], Environment({name: version})).applies == "yes"
        and _has(fact, version) == isinstance(fact, NameFact)
    ]


def catalogue_ranges() -> None:
    from kb.models import Case

    checked = [(case, fact) for case in Case.objects.published() for fact in set(_facts_of(case))]
    for case, fact in checked:
        if releases := _impossible(case, fact):
            what = f"has {fact.name}" if isinstance(fact, NameFact) else "lacks the message"
            print(f"{case.slug}: {fact.package} {what}, {releases[0]} to {releases[-1]}")
    print(f"{len(checked)} facts were compared with the ranges of their cases.")


def cost() -> None:
    from kb.diagnosis import Question, diagnose
    from kb.models import Case

    logs = [log for case in Case.objects.published() for log in case.log_texts[:1]]
    for _round in range(2):  # the first opens the indexes
        matching = looking_up = 0.0
        for log in logs:
            start = time.process_time()
            diagnosis = diagnose(Question(log))
            matched = time.process_time()
            _ = diagnosis.releases
            matching += matched - start
            looking_up += time.process_time() - matched
    share = looking_up / matching
    report("Time added to the catalogue's examples", f"{share:.0%}", "20%", share <= 0.2)


if __name__ == "__main__":
    with scratch_portal():
        from kb.catalogue import load_catalogue

        load_catalogue()
        real_errors()
        catalogue_ranges()
        cost()
