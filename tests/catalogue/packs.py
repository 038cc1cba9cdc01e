"""Packs as their authors write them."""

import json
import subprocess

from kb.assets import asset_folder

LOG = "ImportError: libgearbox.so: cannot open shared object file: No such file"
CASE = {
    "slug": "gearbox",
    "title": "The gearbox library is missing",
    "resolution": "Install it.",
    "signature": {"all": ["libgearbox.so: cannot open shared object file"]},
    "logs": [LOG],
}
INDEX = (asset_folder("fixtures") / "packs/pytorch/releases/peft.zip").read_bytes()
RELEASES = {"releases/a.zip": INDEX, "releases/packages.yaml": "- name: a"}
WRAPPER = "ERROR example could not finish step pack"
WRAPPERS = f"""
- name: example-step-failed
  pattern: 'example could not finish step \\w+'
  samples: ["{WRAPPER}"]
"""


def write_pack(folder, *records, name="team", files=()):
    contents = {"pack.yaml": f"name: {name}\n", "cases/a.yaml": json.dumps(records), **dict(files)}
    for path, content in contents.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True).strip()


def commit(folder):
    git(folder, "init", "--quiet")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message=Change the pack")
    return git(folder, "rev-parse", "HEAD")
