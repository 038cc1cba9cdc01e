"""Whether a reduced log gets the answer of the whole, on the jobs and pastes in ../shared."""

import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

from benchmarks.accuracy import SHARED
from benchmarks.harness import report, scratch_portal
from kb.logs.log_file import LogFile

if TYPE_CHECKING:
    from kb.matching import Answer

_PADDING = 400  # lines at each place


def padded(log: LogFile, chance: random.Random) -> LogFile:
    """With progress before it and at a random line, and now and then after it."""
    lines = log.text.rstrip().split("\n")
    places = [0, chance.randrange(len(lines)), *[len(lines)] * (chance.random() < 0.3)]
    for place in sorted(places, reverse=True):
        lines[place:place] = (f"step {n} loss {chance.random():.4f}" for n in range(_PADDING))
    return LogFile("\n".join(lines) + "\n", log.name)


def gist(answer: "Answer") -> dict[str, Any]:
    cause = answer.signature.cause
    return {
        "verdict": answer.verdict,
        "cases": [(each.case.slug, each.confidence, each.evidence) for each in answer.matches],
        "notices": [each.case.slug for each in answer.notices],
        "cause": cause and (cause.file, cause.line, cause.text, cause.count),
        "versions": (answer.environment.versions, answer.environment.conflicts),
        "stated": set(answer.environment.statements),
        "job": answer.job,
    }


def differences(logs: Sequence[LogFile], spare_room: int = 2**19) -> dict[str, tuple[Any, Any]]:
    """By part of the answer, that of the whole and that of the reduced logs."""
    from kb.matching import match_log
    from kb.reducing import thresholds

    with patch.object(thresholds, "WHOLE", 2**62):
        whole = gist(match_log(logs))
    with patch.multiple(thresholds, WHOLE=0, SPARE_ROOM=spare_room):
        reduced = gist(match_log(logs))
    return {part: (whole[part], reduced[part]) for part in whole if whole[part] != reduced[part]}


def padded_samples(shared: Path, every: int = 1) -> Iterator[tuple[str, list[LogFile]]]:
    from kb.intake import read_uploads

    for archive in sorted((shared / "jobs").glob("*.tar.gz"))[::every]:
        chance = random.Random(archive.name)
        yield archive.name, [padded(each, chance) for each in read_uploads([archive]).logs]
    rows = (shared / "corpus" / "pastes.jsonl").read_text(encoding="utf-8").splitlines()
    for paste in map(json.loads, rows[::every]):
        yield paste["id"], [padded(LogFile(paste["log"]), random.Random(paste["id"]))]


def main() -> None:
    with scratch_portal():
        from kb.catalogue import load_catalogue

        load_catalogue()
        samples = list(padded_samples(SHARED))
        for label, spare_room in (("as it is set", 2**19), ("with no spare room", 0)):
            differing = {
                name: found for name, logs in samples if (found := differences(logs, spare_room))
            }
            figure = f"{len(samples) - len(differing)} of {len(samples)}"
            report(f"The same answer, {label}", figure, "all", not differing)
            for name, found in differing.items():
                print(f"  {name}: {', '.join(found)}")


if __name__ == "__main__":
    main()
