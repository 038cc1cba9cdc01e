"""A quoted line of an answer."""

from dataclasses import dataclass

from kb.presentation.job_data import Data
from kb.presentation.labels import place_label


@dataclass(frozen=True)
class Line:
    file: str
    line: int
    text: str
    role: str = ""
    count: int = 1

    @classmethod
    def of(cls, data: Data) -> "Line":
        role, count = data.get("role", ""), data.get("count", 1)
        return cls(data.get("file", ""), data["line"], data["text"], role, count)

    @property
    def place(self) -> str:
        return place_label(self.file, self.line)
