"""Every kind of rule, by the name of its file under `rules/`."""

from kb.rules.kind import Kind
from kb.rules.log_kinds import LOG_KINDS

KINDS: dict[str, Kind] = {**LOG_KINDS}
