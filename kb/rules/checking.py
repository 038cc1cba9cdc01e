"""`check_rules`, which does its work in a process of its own.

There the pack can be active, and a pattern can be stopped, without touching a running portal.
"""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

from kb.packs import Pack, active_packs

_PATIENCE = 600  # seconds on the clock; each step inside has a limit in CPU time
_ROOT = Path(__file__).resolve().parents[2]


def check_rules(pack: Pack) -> list[str]:
    """A sentence for each fault under `rules/` or `codes/`, with the pack in use."""
    if not any(map(_is_needed, pack.files)):
        return []
    others = [each for each in active_packs() if each.name != pack.name]
    sent = [
        (each.name, {path: each.files[path] for path in each.files if _is_needed(path)})
        for each in (pack, *others)
    ]
    search_path = os.pathsep.join(filter(None, [str(_ROOT), os.environ.get("PYTHONPATH")]))
    try:
        # -P, so that no file in the working folder, which may be the pack's, is imported.
        done = subprocess.run(
            [sys.executable, "-P", "-m", "kb.rules.examining"],
            input=pickle.dumps(sent),
            capture_output=True,
            env=os.environ | {"PYTHONPATH": search_path},
            timeout=_PATIENCE,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return [f"rules/ could not be checked within {_PATIENCE} seconds."]
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return [f"rules/ could not be checked: {said or f'exit status {done.returncode}'}."]
    return list(json.loads(done.stdout))


def _is_needed(path: str) -> bool:
    return path.startswith(("rules/", "codes/"))
