"""A first draft of a case, from a log or a whole thread."""

import re
from typing import Any

from kb.curation.environments import storable_versions
from kb.diagnosis import Diagnosis
from kb.diagnosis.excerpting import redacted
from kb.intake import LogFile
from kb.logs.redaction import redact
from kb.matching import Answer
from kb.models import Case
from kb.signatures import Signature, extract_signature
from kb.signatures.log import Log
from kb.signatures.messages import Severity
from kb.signatures.proposal import propose_criteria, propose_title
from kb.versions import Environment, read_environment

_MAX_EXAMPLE = 4000
_MAX_TITLE = 140
_PASSAGE_BREAK = re.compile(r"\s{0,20}(?:(?:```|~~~)[`~\w-]{0,20}\s{0,20})?")  # ```text, or blank
_CHINESE = re.compile(r"[一-鿿]")  # 报错


def draft_from_text(text: str) -> dict[str, Any]:
    """A record. Text that tells of no error gets neither an example nor a signature."""
    text = text.replace("\0", "")
    record: dict[str, Any] = {"state": Case.State.DRAFT.value}
    if versions := versions_in(text):
        record["seen_on"] = [versions]
    title = ""
    if extract_signature(text).fingerprint and (example := example_from(text)):
        record["logs"] = [{"text": example}]
        record["signature"] = propose_criteria(example)
        title = propose_title(example)
    record["title"] = title or _first_line(text)
    record["language"] = "zh-hans" if _CHINESE.search(record["title"]) else "en"
    return record


def versions_in(text: str) -> dict[str, str]:
    versions = storable_versions(read_environment(text).versions)
    if "chip" in versions:
        versions.pop("chip_family", None)  # it follows from the chip
    return versions


def example_from(text: str) -> str:
    """The redacted lines around the failure, without the talk and the lists around them."""
    signature = extract_signature(text)
    passages = _passages_with_errors(text, signature)
    if (narrowed := extract_signature(passages)).fingerprint == signature.fingerprint and passages:
        text, signature = passages, narrowed
    # With no matches and no versions, only the errors decide which lines are kept.
    bare = Answer(matches=(), notices=(), signature=signature, environment=Environment(), hints=())
    return redacted(Diagnosis(bare, [LogFile(text)]), _MAX_EXAMPLE).logs[0].text.strip()


def _passages_with_errors(text: str, signature: Signature) -> str:
    log = Log(text)
    # People write "it fails" too, so words alone make no line a log's, unless it is the cause.
    printed = (each for each in log.complaints if each.severity is not Severity.WORDED)
    wanted = {log.number(each.index) for each in printed}
    wanted |= {each.line for each in signature.errors if each.role == "cause"}
    kept: list[str] = []
    start, is_wanted = 0, False
    lines = [*text.split("\n"), ""]
    for index, line in enumerate(lines):
        if _PASSAGE_BREAK.fullmatch(line):
            kept += lines[start:index] if is_wanted else []
            start, is_wanted = index + 1, False
        elif index + 1 in wanted:
            is_wanted = True
    return "\n".join(kept)


def _first_line(text: str) -> str:
    lines = (line.strip("# \t\r") for line in text.split("\n"))
    first = next((line for line in lines if not _PASSAGE_BREAK.fullmatch(line)), "…")
    return redact(first)[:_MAX_TITLE]
