"""The versions that a job had at hand. Files are read, and nothing is run."""

import glob
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path

from kb.cli.running.processes import Setting
from kb.diagnosis.stated_versions import MAX_VERSION_LENGTH
from kb.logs.places import expanded
from kb.packs import rules_of
from kb.versions import read_environment
from kb.versions.components import canonical_component, components

_PYTHON = re.compile(r"python(\d\.\d+)?\d?t?")
_SHELL = re.compile(r"(?:ba|da|z|k)?sh")
_VENV_SETTING = re.compile(r"^([\w-]+) *= *(.*?)\s*$", re.MULTILINE)
_PY_VERSION = re.compile(r'#define PY_VERSION +"([\w.]+)')
_MAX_READ = 2**16


def installed_versions(command: Sequence[str], settings: Sequence[Setting]) -> dict[str, str]:
    versions: dict[str, str] = {}
    with suppress(OSError, ValueError):
        if found := next(_pythons(command, settings), None):
            versions |= _of_python(*found)
    for rule in rules_of("version_files"):
        stated = (
            read_environment(_head(each)).versions for each in _files(rule["paths"], settings)
        )
        versions |= next(filter(None, stated), {})
    return {name: each for name, each in versions.items() if len(each) <= MAX_VERSION_LENGTH}


def _files(choices: Sequence[str], settings: Sequence[Setting]) -> Iterator[Path]:
    for choice in choices:
        for setting in settings:
            if pattern := expanded(choice, setting.environment, glob.escape):
                yield from map(Path, sorted(glob.glob(pattern)))  # noqa: PTH207  # it is absolute


def _head(path: Path) -> str:
    with suppress(OSError):
        if path.is_file():
            with path.open(errors="replace") as file:
                return file.read(_MAX_READ)
    return ""


def _pythons(command: Sequence[str], settings: Sequence[Setting]) -> Iterator[tuple[Path, Setting]]:
    """One that was seen to run, else one that the command names, else that of a shell's path."""
    *seen, own = settings
    tries = [(each.program, each) for each in seen] + [(word, own) for word in command]
    programs = [(path, setting) for name, setting in tries if (path := _program(name, setting))]
    yield from (each for each in programs if _PYTHON.fullmatch(each[0].name))
    if any(_SHELL.fullmatch(path.name) for path, _setting in programs):
        yield from ((path, own) for name in ("python", "python3") if (path := _program(name, own)))


def _program(name: str, setting: Setting) -> Path | None:
    """For a script, its interpreter."""
    search = setting.environment.get("PATH")
    found = shutil.which(
        Path(setting.folder, name).absolute() if "/" in name else name, path=search
    )
    if (
        not found
        or _PYTHON.fullmatch(Path(found).name)
        or not (head := _head(Path(found))).startswith("#!")
    ):
        return Path(found) if found else None
    words = [each for each in head[2:].partition("\n")[0].split() if each[0] != "-"]
    words = words[1:] if words and words[0].endswith("/env") else words
    interpreter = shutil.which(words[0], path=search) if words else None
    return Path(interpreter) if interpreter else None


def _of_python(python: Path, setting: Setting) -> dict[str, str]:
    """Packages are looked for in the order in which that Python would."""
    real, near = python.resolve(), python.absolute().parent.parent
    venv = dict(_VENV_SETTING.findall(_head(near / "pyvenv.cfg")))
    base = Path(venv["home"]).parent if "home" in venv else real.parent.parent
    number = venv.get("version") or venv.get("version_info") or ""
    named = _PYTHON.fullmatch(real.name)
    series = ".".join(number.split(".")[:2]) or (named and named[1]) or "3*"
    folders = [
        Path(setting.folder, each)
        for each in setting.environment.get("PYTHONPATH", "").split(":")
        if each
    ]
    prefixes = [near] if venv else []
    if venv.get("include-system-site-packages", "false" if venv else "true") == "true":
        prefixes += [Path(setting.environment.get("HOME", "/"), ".local"), base / "local", base]
    for prefix in prefixes:
        folders += sorted(prefix.glob(f"lib*/python{series}/*-packages"))
        folders += prefix.glob("lib/python3/dist-packages")
    header = _PY_VERSION.search(_head(base / f"include/python{series}/patchlevel.h"))
    number = ".".join(number.split(".")[:3]) or (header[1] if header else series)
    versions = {} if "*" in number else {"python": number}
    for each in distributions(path=list(map(str, folders))):
        with suppress(OSError, ValueError, KeyError, TypeError):
            name = canonical_component(each.metadata["Name"] or "")
            # The package named docker is a client, whose version is not Docker's.
            if name in components() and re.match(components()[name].looks_like, each.version):
                versions.setdefault(name, each.version)
    return versions
