"""The costliest Markdown that a field can hold, against ordinary Markdown of the same size."""

import time

from benchmarks.harness import report
from kb.markup import render_markdown
from kb.markup.highlighting import LANGUAGES

SIZE = 20_000
ORDINARY = """1. Run `npu-smi info` and read [the guide](https://example.org/a).
2. Wait until the device is idle, and start the job again.

| Chip | Works |
|---|---|
| 910B | Yes |

```bash
source /usr/local/Ascend/ascend-toolkit/set_env.sh
```

"""
_RUNS = ["a", "a ", "a\n", "a" + " " * 99, "a" + "\n" * 99, "'a", '"', "\\", "(", "<a ", "/*", "${"]


def _filled(unit: str, start: str = "", end: str = "") -> str:
    return start + unit * ((SIZE - len(start) - len(end)) // len(unit)) + end


SHAPES = {
    "a wide table of short rows": _filled("|a\n", "|a" * 1500 + "\n" + "|-" * 1500 + "\n"),
    "a full table": _filled("|a|a|a|a\n", "|a|a|a|a\n|-|-|-|-\n"),
    "many tables": _filled("|a\n-|\n\n"),
    "links that never close": _filled("a", "[a](" * 600),
    "links with a stray quote": _filled("a", "[a](b'c) " * 600),
    "links between false fences": _filled("[a](", "```x`\n", "\n\nx\n```"),
    "nested links": "[" * 600 + "a" + "](b)" * 600,
    "a repeated reference": _filled("y", "[a] " * 599 + "\n\n[a]: https://example.org/"),
    "emphasis": _filled("_a ", "***a " * 200),
    "nested lists": _filled("> - " * 6 + "a\n\n"),
    "nesting without end": _filled("> "),
    "many fences": _filled("```a\n```\n"),
}


def _seconds(text: str) -> float:
    start = time.process_time()
    render_markdown(text)
    return time.process_time() - start


def main() -> None:
    ordinary = sorted(_seconds(_filled(ORDINARY)) for _ in range(5))[2]
    times = {name: _seconds(text) for name, text in SHAPES.items()}
    slowest, language = max(
        (_seconds(_filled(run, f"```{language}\nx", "!\n```")), language)
        for language in LANGUAGES
        for run in _RUNS
    )
    for name, seconds in (times | {f"the slowest code ({language})": slowest}).items():
        ratio = seconds / ordinary
        report(f"{name} / ordinary text", f"{ratio:.1f}x", "<= 10x", ratio <= 10)


if __name__ == "__main__":
    main()
