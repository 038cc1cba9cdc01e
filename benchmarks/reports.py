"""How often a paste gets its own failure's thread, with each case's log in ../shared as one."""

import json
from collections import Counter

from django.core.management import call_command

from benchmarks.accuracy import SHARED, Evaluation
from benchmarks.harness import scratch_portal


def main() -> None:
    if not SHARED.is_dir():
        print("Not measured, as ../shared is absent.")
        return
    with scratch_portal() as folder:
        from kb.diagnosis import Question, diagnose
        from kb.intake import LogFile

        corpus, file = Evaluation(SHARED), folder / "issues.json"
        threads = [
            {
                "url": f"https://example.org/team/project/issues/{number}",
                "title": case["slug"],
                "body": f"It fails when I train.\n\n```\n{case['logs'][0]}\n```\nPlease help.",
            }
            for number, case in enumerate(corpus.cases, 1)
        ]
        file.write_text(json.dumps(threads))
        call_command("import_reports", str(file))
        counts: Counter[str] = Counter()
        for paste in corpus.pastes:
            shown = {
                each.title for each in diagnose(Question(files=[LogFile(paste["log"])])).reports
            }
            counts["own"] += not shown.isdisjoint(paste["expect"])
            counts["wrong"] += not shown.issubset(paste["expect"])
        print(f"Their own failure's thread: {counts['own']} of {len(corpus.known)} pastes")
        print(f"Another failure's thread: {counts['wrong']} of {len(corpus.pastes)} pastes")


if __name__ == "__main__":
    main()
