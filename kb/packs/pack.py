"""One pack: its files by their paths, wherever they are kept."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from propcache import cached_property

MANIFEST = "pack.yaml"


class PackError(Exception):
    """Its message is a sentence that names the file at fault."""


@dataclass(frozen=True, eq=False)
class Pack:
    name: str
    files: Mapping[str, bytes]  # by paths such as `rules/wrappers.yaml`

    def paths(self, folder: str) -> list[str]:
        return sorted(path for path in self.files if path.startswith(f"{folder}/"))

    def read(self, path: str) -> Any:
        """A YAML file, or None. Every scalar stays text, so 2.10 and 00 are as written."""
        if path not in self.files:
            return None
        try:
            return yaml.load(self.files[path], Loader=yaml.CBaseLoader)
        except yaml.YAMLError as error:
            raise PackError(f"{self.name}/{path} is not valid YAML: {error}") from error


class FolderFiles(Mapping[str, bytes]):
    """Reads a file only when it is asked for: most runs need the rules alone."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def _paths(self) -> dict[str, Path]:
        found = sorted(path for path in self._folder.rglob("*") if path.is_file())
        return {path.relative_to(self._folder).as_posix(): path for path in found}

    def __getitem__(self, path: str) -> bytes:
        return self._paths[path].read_bytes()

    def __contains__(self, path: object) -> bool:
        return path in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)
