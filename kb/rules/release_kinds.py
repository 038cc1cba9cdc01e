"""The kind of rule that leads from an error to the index of releases."""

from collections.abc import Iterator

from kb.releases.complaints import architecture_in
from kb.rules.kind import TEXT, Expression, Kind, Rule


def _try_architecture(rule: Rule) -> Iterator[str]:
    for sample in rule["samples"]:
        found = architecture_in(sample, rule.get("raised_in", ""))
        if not found or not found.name or found.module != rule["module"]:
            yield f"takes no group (?P<name>...) from its sample “{sample}”"


RELEASE_KINDS = {
    "architectures": Kind(
        {"module": TEXT, "pattern": TEXT},
        _try_architecture,
        {"raised_in": TEXT},
        lambda rule: [Expression("pattern", rule["pattern"])],
    )
}
