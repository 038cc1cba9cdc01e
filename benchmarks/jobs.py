"""How often a whole job's outcome, cause and culprits are right.

python -m benchmarks.jobs [--misses] [FOLDER...]
"""

import argparse
import runpy
import tarfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from benchmarks.accuracy import SHARED
from benchmarks.harness import scratch_portal


def diagnose(url: str, archive: Path) -> dict[str, Any]:
    """What the scorer reads of the API's answer, with no server between."""
    from kb.intake import LogFile
    from kb.matching import match_log

    with tarfile.open(archive) as members:
        files = [
            LogFile(stream.read().decode(errors="replace"), member.name)
            for member in members
            if (stream := members.extractfile(member))
        ]
    answer = match_log(files)
    return {
        "signature": {
            "errors": [asdict(each) for each in answer.signature.errors],
            "first_rank": answer.signature.first_rank,
        },
        "job": {
            "outcome": answer.job.outcome,
            "culprits": [asdict(each.worker) for each in answer.job.culprits],
        },
        "matches": [{"confidence": m.confidence, "kind": m.case.kind} for m in answer.matches],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="*", type=Path, default=[SHARED / "jobs"])
    parser.add_argument("--misses", action="store_true", help="list what went wrong")
    options = parser.parse_args()
    if not SHARED.is_dir():
        print("Whole jobs: not measured, as ../shared is absent.")
        return
    scorer = runpy.run_path(str(SHARED / "tools" / "score_jobs.py"))["score_jobs"].__globals__
    scorer["diagnose"] = diagnose
    with scratch_portal():
        from kb.catalogue import load_catalogue

        load_catalogue()
        for folder in options.folders:
            right, asked, misses = scorer["score_jobs"]("", folder)
            if options.misses:
                print(*misses, sep="\n")
            print(f"{folder.name}: {scorer['summary'](right, asked)}")


if __name__ == "__main__":
    main()
