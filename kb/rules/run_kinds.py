"""The kinds of rules that tell `faultbook run` where a job's versions and other logs are."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from kb.logs.places import expanded
from kb.rules.kind import TEXT, TEXTS, Expression, Kind, Rule


def _try_paths(rule: Rule) -> Iterator[str]:
    anything = {name: "*" for path in rule["paths"] for name in re.findall(r"\w+", f"HOME {path}")}
    for sample in rule["samples"]:
        if not any(fnmatchcase(sample, expanded(path, anything)) for path in rule["paths"]):
            yield f"has no path that fits its sample “{sample}”"


def _try_names(rule: Rule) -> Iterator[str]:
    for sample in rule["samples"]:
        found = re.fullmatch(rule["pattern"], sample)
        if not (found and found.re.groups and (found[1] or "").isdecimal()):
            yield f"finds no process id, as its first group, in the whole name “{sample}”"


RUN_KINDS = {
    "version_files": Kind({"paths": TEXTS}, _try_paths),
    "run_logs": Kind(
        {"folders": TEXTS, "pattern": TEXT},
        _try_names,
        expressions=lambda rule: [Expression("pattern", rule["pattern"], is_anchored=True)],
    ),
}
