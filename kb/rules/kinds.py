"""Every kind of rule, by the name of its file under `rules/`."""

from kb.rules.code_kinds import CODE_KINDS
from kb.rules.kind import Kind
from kb.rules.log_kinds import LOG_KINDS
from kb.rules.milestone_kinds import MILESTONE_KINDS
from kb.rules.release_kinds import RELEASE_KINDS
from kb.rules.run_kinds import RUN_KINDS
from kb.rules.version_kinds import VERSION_KINDS
from kb.rules.word_kinds import WORD_KINDS
from kb.rules.worker_kinds import WORKER_KINDS

KINDS: dict[str, Kind] = {
    **LOG_KINDS,
    **VERSION_KINDS,
    **CODE_KINDS,
    **WORKER_KINDS,
    **MILESTONE_KINDS,
    **RUN_KINDS,
    **WORD_KINDS,
    **RELEASE_KINDS,
}
