"""Releases of a made-up package, and tracebacks about it."""

import io
import tarfile
import zipfile
from textwrap import dedent

from kb.diagnosis import Question, diagnose
from kb.presentation.data import answer_data
from kb.releases import fact_about

SITE = "/venv/lib/python3.11/site-packages"


def wheel(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, source in {"__init__.py": "", **files}.items():
            archive.writestr(zipfile.ZipInfo(f"gears/{path}"), dedent(source))
    return packed.getvalue()


def source_archive(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for path, source in files.items():
            entry = tarfile.TarInfo(f"gears-0/{path}")
            entry.size = len(source.encode())
            archive.addfile(entry, io.BytesIO(source.encode()))
    return packed.getvalue()


def traceback(error, path="/work/train.py", statement="run()", function="<module>"):
    frame = f'  File "{path}", line 12, in {function}\n    {statement}'
    return f"Traceback (most recent call last):\n{frame}\n{error}\n"


def no_import(name, module="gears"):
    return f"ImportError: cannot import name '{name}' from '{module}'"


def no_attribute(owner, name):
    return f"AttributeError: '{owner}' object has no attribute '{name}'"


def no_keyword(function, name):
    return f"TypeError: {function}() got an unexpected keyword argument '{name}'"


def facts(log, **stated):
    return answer_data(diagnose(Question(log, stated=stated)))["releases"]


def spans(error, **versions):
    """Past the extractor, whose rules take long to compile for each new set of packs."""
    fact = fact_about(error, (), versions)
    return [(each.before and each.first, each.after) for each in fact.present] if fact else []
