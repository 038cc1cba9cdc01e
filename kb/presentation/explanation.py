"""The rules and reasons behind an answer, as JSON data."""

from kb.diagnosis import Diagnosis
from kb.jobs.marks import rules_on
from kb.matching import Match, Rejection, describe_reason
from kb.presentation.job_data import Data, quote_data
from kb.signatures.explaining import RuleHit, rules_on_line

_MAX_READ = 4000  # characters of a line


def explanation_data(diagnosis: Diagnosis) -> Data:
    answer = diagnosis.answer
    shown = [*answer.matches, *answer.notices]
    quotes = [quote_data(each) for match in shown for each in match.evidence]
    quotes += [quote_data(each) | {"role": each.role} for each in reversed(answer.signature.errors)]
    by_place = {(each.get("file", ""), each["line"]): each for each in quotes}
    logs = {log.name: log for log in diagnosis.logs}
    return {
        "lines": [
            quote | {"rules": [each._asdict() for each in _rules(line[:_MAX_READ])]}
            for (name, number), quote in sorted(by_place.items())
            if (line := logs[name].lines.get(number)) is not None
        ],
        "cases": [_case(each, each.confidence) for each in shown]
        + [_case(each, "rejected") for each in answer.rejected],
    }


def _rules(line: str) -> list[RuleHit]:
    marks = (RuleHit("milestones", r["name"], r["pack"], text) for r, text in rules_on(line))
    return [*rules_on_line(line), *marks]


def _case(judged: Match | Rejection, outcome: str) -> Data:
    return {
        "slug": judged.case.slug,
        "outcome": outcome,
        "reasons": [{"code": each, "text": describe_reason(each)} for each in judged.reasons],
        "evidence": [quote_data(each) for each in judged.evidence],
        "missing": list(judged.missing),
    }
