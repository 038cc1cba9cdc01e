"""Each sample has a `.roles` file that shows which lines counted, and why.

After a deliberate change: `UPDATE_SNAPSHOTS=1 pytest tests/signatures`, then read the diff.
"""

import os
from pathlib import Path

import pytest

from kb.signatures import extract_signature
from kb.signatures.findings import gather_findings
from kb.signatures.log import Log

SAMPLES = sorted((Path(__file__).parent / "samples").glob("*.txt"))


def explain(text):
    signature = extract_signature(text)
    log = Log(text)
    messages = {
        (log.number(each.message.index), each.message.quote): each.message
        for each in gather_findings([log])
    }
    lines = [f"codes: {' '.join(signature.codes)}", f"first rank: {signature.first_rank}"]
    for error in signature.errors:
        message = messages[error.line, error.text]
        why = f"{message.severity.name}, {message.specificity.name}".lower()
        lines.append(f"{error.line:>3} {error.role} x{error.count} ({why}): {error.text[:110]}")
    return "".join(f"{line.rstrip()}\n" for line in lines)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_is_read_as_its_snapshot_shows(sample):
    explained = explain(sample.read_text(encoding="utf-8"))
    if os.environ.get("UPDATE_SNAPSHOTS"):
        sample.with_suffix(".roles").write_text(explained, encoding="utf-8")
    assert explained == sample.with_suffix(".roles").read_text(encoding="utf-8")
