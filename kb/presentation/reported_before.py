"""The section on the trackers' threads that have the same cause."""

from dataclasses import dataclass

from kb.models import TrackerReport
from kb.presentation.job_data import Data
from kb.versions.components import component_label

_MAX_VERSIONS = 6


@dataclass(frozen=True)
class ReportedNote:
    url: str
    title: str  # a stranger's text
    details: str  # its state and versions

    @classmethod
    def of(cls, data: Data) -> "ReportedNote":
        state = dict(TrackerReport.State.choices).get(data["state"], data["state"])
        stated = [f"{component_label(name)} {each}" for name, each in data["versions"].items()]
        versions = ", ".join(stated[:_MAX_VERSIONS] + ["…"] * (len(stated) > _MAX_VERSIONS))
        return cls(data["url"], data["title"], f"{state} · {versions}" if versions else str(state))
