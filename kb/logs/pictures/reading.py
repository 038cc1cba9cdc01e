"""A picture's text, read by a process of its own, with only a few at work on a machine."""

import json
import logging
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock, Timeout

import kb
from kb.logs.log_file import LogFile
from kb.logs.pictures.formats import PictureError, opened
from kb.logs.pictures.layout import as_log

AT_ONCE = 2
_WAIT_SECONDS = 30
_READING_SECONDS = 90

logger = logging.getLogger(__name__)


def can_read_pictures() -> bool:
    return all(map(find_spec, ("PIL", "onnxruntime", "rapidocr")))


def read_picture(data: bytes, locks: Path) -> LogFile:
    """Processes that name the same folder of `locks` take turns. Raises `PictureError`."""
    if not can_read_pictures():
        raise PictureError("picture_needs_extra")
    opened(data)
    with _turn(locks):
        found = json.loads(_recognised(data))
    if "fault" in found:
        raise PictureError(found["fault"])
    log = as_log(found["boxes"])
    if not log.text.strip():
        raise PictureError("picture_no_text")
    return log


def _recognised(data: bytes) -> bytes:
    # -P keeps the current folder, which may be someone's job, from supplying modules.
    command = [sys.executable, "-P", "-m", "kb.logs.pictures.recognising"]
    path = [str(Path(kb.__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
    try:
        return subprocess.run(
            command,
            input=data,
            capture_output=True,
            check=True,
            timeout=_READING_SECONDS,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(path)},
        ).stdout
    except subprocess.TimeoutExpired:
        raise PictureError("picture_too_full") from None
    except subprocess.CalledProcessError as error:
        said = error.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        logger.error("The picture reader ended with status %s: %s", error.returncode, said)
        raise PictureError("picture_failed") from error


@contextmanager
def _turn(folder: Path) -> Iterator[None]:
    locks = [FileLock(folder / f"picture-{number}.lock") for number in range(AT_ONCE)]
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        for lock in locks:
            try:
                lock.acquire(timeout=0.1)
            except Timeout:
                continue
            try:
                yield
            finally:
                lock.release()
            return
        if time.monotonic() > deadline:
            raise PictureError("picture_busy")
