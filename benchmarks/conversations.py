"""Whether a further log in a chat is joined to the last where it should be, and only there.

python -m benchmarks.conversations [--misses]
"""

import argparse
import json
import random
import tarfile
from collections import Counter
from collections.abc import Iterator
from typing import Any

from benchmarks.accuracy import SHARED
from benchmarks.harness import scratch_portal

PAIRS = 200
MAX_JOB_BYTES = 2**21

_Files = list[tuple[str, str]]


def _gist(first: _Files, second: _Files) -> tuple[Any, ...]:
    """The leading sure case and the culprits' ranks, after one message or two."""
    from kb.chat.conversation import Conversation
    from kb.chat.second_log import together
    from kb.diagnosis import Question, diagnose
    from kb.intake import LogFile

    def ask(files: _Files) -> Any:
        return diagnose(Question(files=[LogFile(text, name) for name, text in files]))

    found = ask(second)
    if first and (earlier := Conversation().keeping(ask(first)).diagnosis()):
        found = together(earlier, found) or found
    sure = [each.case.slug for each in found.answer.matches if each.confidence == "sure"]
    return sure[:1], [each.worker.rank for each in found.answer.job.culprits]


def _unrelated() -> Iterator[tuple[str, tuple[Any, ...], tuple[Any, ...], tuple[Any, ...]]]:
    lines = (SHARED / "corpus" / "pastes.jsonl").read_text().splitlines()
    pastes, chance = [json.loads(line) for line in lines], random.Random(1)
    for _ in range(PAIRS):
        one, other = chance.sample(pastes, 2)
        first, second = [("", one["log"])], [("", other["log"])]
        alone = _gist([], second)
        yield f"{one['id']}, {other['id']}", _gist(first, second), alone, alone


def _halved() -> Iterator[tuple[str, tuple[Any, ...], tuple[Any, ...], tuple[Any, ...]]]:
    for path in sorted((SHARED / "jobs").glob("*.tar.gz")):
        with tarfile.open(path) as archive:
            members = sorted((each for each in archive if each.isfile()), key=lambda e: e.name)
            if len(members) < 2 or sum(each.size for each in members) > MAX_JOB_BYTES:
                continue
            files = [
                (each.name, stream.read().decode(errors="replace"))
                for each in members
                if (stream := archive.extractfile(each))
            ]
        whole, halves = _gist([], files), [files[: len(files) // 2], files[len(files) // 2 :]]
        for first, second in (halves, halves[::-1]):
            yield path.name, _gist(first, second), whole, _gist([], second)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--misses", action="store_true", help="list what went wrong")
    options = parser.parse_args()
    if not SHARED.is_dir():
        print("Conversations: not measured, as ../shared is absent.")
        return
    with scratch_portal():
        from kb.catalogue import load_catalogue

        load_catalogue()
        for title, trials in (("Unrelated pastes", _unrelated()), ("Jobs in halves", _halved())):
            tally: Counter[str] = Counter()
            for name, got, wanted, alone in trials:
                tally["asked"] += 1
                tally["right"] += got == wanted
                tally["right with no conversation"] += alone == wanted
                tally["worse than with none"] += got not in (wanted, alone)
                if options.misses and got != wanted:
                    print(f"{name}: {got}, not {wanted}; alone {alone}")
            print(f"{title}: " + ", ".join(f"{count} {what}" for what, count in tally.items()))


if __name__ == "__main__":
    main()
