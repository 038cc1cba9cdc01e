import json

from kb.agents.results import MAX_CHARACTERS, bounded, diagnosis_result
from kb.diagnosis import Question, diagnose
from kb.presentation.data import answer_data
from tests.api.samples import CASE, ERROR


def size(result):
    return len(json.dumps(result, ensure_ascii=False, indent=2))


def test_a_job_of_4096_ranks_fits_and_keeps_its_culprit_and_its_fix(make_case):
    make_case(**CASE)
    answer = answer_data(diagnose(Question(ERROR)))
    quotes = [{"line": 1, "file": "f" * 200, "text": "word " * 400}] * 3
    workers = [
        {"rank": rank, "host": f"node-{rank // 8}", "device": rank % 8, "evidence": quotes}
        | {"state": "failed" if rank == 13 else "timed_out"}
        for rank in range(4096)
    ]
    answer["job"] |= {
        "workers": workers,
        "culprits": [workers[13] | {"reason": "own_error"}],
        "waits": [{"from": {"rank": rank}, "for": {"rank": 13}} for rank in range(4096)],
    }
    answer["signature"]["errors"][0]["ranks"] = list(range(4096))
    (cause,) = answer["signature"]["errors"]
    answer["signature"]["errors"][:0] = [cause | {"role": "survived"}] * 30
    answer["skipped"] = [{"file": "core", "why": "w" * 250, "reason": "binary"}] * 4096
    result = bounded(diagnosis_result(answer))
    job = result["job"]
    assert size(result) <= MAX_CHARACTERS
    assert result["signature"]["errors"][0]["role"] == "cause"
    assert job["culprits"][0]["rank"] == 13
    assert {each["state"]: each["count"] for each in job["groups"]} == {
        "culprit": 1,
        "timed_out": 4095,
    }
    assert len(job["waits"]) + result["omitted"]["job.waits"] == 4096
    assert result["matches"][0]["resolution"] == CASE["resolution"]


def test_a_case_that_is_only_similar_comes_without_its_fix(make_case):
    make_case(**CASE | {"signature": {"all": [ERROR, "in the second stage"]}, "logs": []})
    (match,) = diagnosis_result(answer_data(diagnose(Question(ERROR))))["matches"]
    assert match["confidence"] == "possible"
    assert "resolution" not in match


def test_a_long_fix_stays_whole_while_there_is_room_and_a_cut_is_told():
    assert bounded({"resolution": "x" * 15_000})["omitted"] == {}
    result = bounded({"resolution": "x" * 50_000})
    assert result["resolution"].endswith("…")
    assert len(result["resolution"]) - 1 + result["omitted"]["resolution"] == 50_000
