"""The kinds of rules by which a job's processes are told apart and blamed."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from kb.jobs.paths import PATH_FACTS, read_path
from kb.jobs.remarks import FACTS, SAYINGS, STAGES, remarks_in
from kb.jobs.speakers import LABEL_FACTS, label_facts
from kb.rules.kind import FLAG, TEXT, TEXT_MAP, TEXTS, Expression, Kind, Rule, choice
from kb.signatures.folding import fold
from kb.signatures.log import Log

Facts = Mapping[str, str]


def _expressions(rule: Rule) -> Iterator[Expression]:
    yield Expression("pattern", rule["pattern"])
    for field in ("beside", "above", "below"):
        yield from (Expression(field, each) for each in rule.get(field, ()))


def _sample_trial(
    known: Collection[str], read: Callable[[Rule, str], Facts | None]
) -> Callable[[Rule], Iterable[str]]:
    def try_samples(rule: Rule) -> Iterator[str]:
        groups = {
            name for each in _expressions(rule) for name in re.compile(each.source).groupindex
        }
        for name in sorted(groups - set(known)):
            yield f"has an unknown group, `{name}`. Known are: {', '.join(sorted(known))}"
        for sample, wanted in rule["samples"].items():
            facts = read(rule, sample)
            given = "; ".join(f"{name}={value}" for name, value in sorted((facts or {}).items()))
            if facts is None:
                yield f"does not match its sample “{sample}”" + (
                    ", or none of its `cues` is in it" if "cues" in rule else ""
                )
            elif set(given.split("; ")) != set(wanted.split("; ")):
                yield f"reads “{given}” and not “{wanted}” in “{sample}”"
            yield from _uncued_lines(rule, sample)
        for sample in rule.get("not_samples", ()):
            if read(rule, sample) is not None:
                yield f"matches “{sample}”, which is among its not_samples"

    return try_samples


def _uncued_lines(rule: Rule, sample: str) -> Iterator[str]:
    """A large log is cut down to its errors and the lines that hold a cue."""
    cues = [fold(cue).strip() for cue in (*rule.get("cues", ()), *rule.get("context_cues", ()))]
    for line in sample.splitlines():
        is_read = any(re.search(p, line) for p in (*rule.get("above", ()), *rule.get("below", ())))
        if is_read and not any(cue in fold(line) for cue in cues):
            yield f"would lose “{line}” in a large log: list a word of it under `context_cues`"


def _in_path(rule: Rule, sample: str) -> Facts | None:
    return read_path(sample)[0] if re.search(rule["pattern"], sample) else None


def _in_label(rule: Rule, sample: str) -> Facts | None:
    return label_facts(sample) if re.search(rule["pattern"], sample) else None


def _in_remark(rule: Rule, sample: str) -> Facts | None:
    wanted = rule["name"], rule["pack"]
    own = (r for r in remarks_in(Log(sample)) if (r.rule["name"], r.rule["pack"]) == wanted)
    return next((each.facts for each in own), None)


_PATTERN, _NOT_SAMPLES = {"pattern": TEXT}, {"not_samples": TEXTS}
WORKER_KINDS = {
    "worker_paths": Kind(
        _PATTERN, _sample_trial(PATH_FACTS, _in_path), _NOT_SAMPLES, _expressions, samples=TEXT_MAP
    ),
    "worker_labels": Kind(
        _PATTERN,
        _sample_trial(LABEL_FACTS, _in_label),
        _NOT_SAMPLES,
        _expressions,
        samples=TEXT_MAP,
    ),
    "remarks": Kind(
        _PATTERN | {"says": choice(*SAYINGS), "cues": TEXTS},
        _sample_trial(FACTS, _in_remark),
        _NOT_SAMPLES
        | {"stage": choice(*STAGES), "quotes": FLAG}
        | {"beside": TEXTS, "above": TEXTS, "below": TEXTS, "context_cues": TEXTS},
        _expressions,
        samples=TEXT_MAP,
    ),
}
