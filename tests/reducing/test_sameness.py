"""A reduced log gets the answer of the whole."""

import random
import string

import pytest

from benchmarks.accuracy import Evaluation
from benchmarks.harness import store
from benchmarks.reducing import differences, padded_samples
from kb.diagnosis import Question, diagnose
from kb.diagnosis.excerpting import redacted
from kb.intake import LogFile
from kb.matching import match_log
from kb.matching.watching import watch_list
from kb.presentation.explanation import explanation_data
from kb.reducing import Brief, reduced, thresholds
from kb.web.log_view import LogView

ERROR = "RuntimeError: the widget cache is corrupt"


@pytest.fixture(autouse=True)
def _small_blocks(monkeypatch):
    monkeypatch.setattr("kb.reducing.rows.BLOCK", 2**14)
    monkeypatch.setattr(thresholds, "SPARE_ROOM", 0)


def progress(count, prefix=""):
    return [
        f"{prefix}step {n} loss 0.{n * 7919 % 1000} worker status {n % 8}" for n in range(count)
    ]


def chatter(count, seed=0):
    words = lambda: " ".join("".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(5))  # noqa: E731
    chance = random.Random(seed)
    return [words() for _ in range(count)]


def small(*parts, room=thresholds.ROOM):
    lines = [line for part in parts for line in ([part] if isinstance(part, str) else part)]
    return reduced([LogFile.of("\n".join(lines))], Brief(watch_list(), room))


@pytest.mark.parametrize("filler", [progress, chatter])
@pytest.mark.parametrize(
    ("phrase", "line"),
    [
        ("cache mode is shared", "INFO the \x1b[1mcache\x1b[0m mode is shared"),
        ("worker status 9", "step 7 loss 0.5 worker status 9"),
        ("507099", "step 507099 loss 0.5 worker status 1"),
        ("共享 * 模式", "使用共享缓存模式"),
    ],
)
def test_a_phrase_counts_on_any_quiet_line(make_case, filler, phrase, line):
    make_case(slug="vetoed", signature={"all": ["widget cache is corrupt"], "none": [phrase]})
    make_case(slug="needs-it", signature={"all": ["widget cache is corrupt", phrase]})

    [log] = small(filler(3000), line, filler(3000), ERROR)
    answer = match_log([log])

    assert len(log.lines) < 200
    assert [(each.case.slug, each.confidence) for each in answer.matches] == [("needs-it", "sure")]
    assert [each.evidence[0].line for each in answer.ruled_out] == [3001]


def test_a_phrase_that_prompts_quote_is_still_found_where_it_is_said(make_case):
    make_case(signature={"all": ["widget cache was rebuilt"]})
    prompts = [f"INFO prompt: 'why {words} the widget cache was rebuilt'" for words in chatter(900)]

    [log] = small(prompts[:600], "the widget cache was rebuilt", prompts[600:])

    assert [each.line for each in match_log([log]).matches[0].evidence] == [601]


def test_no_phrase_runs_across_a_gap(make_case):
    make_case(signature={"all": ["widget cache is corrupt"]})
    [log] = small(["the widget cache"] * 500, ["is corrupt"] * 500)
    rows = {1: "the widget cache", 1000: "is corrupt"}
    kept = type(log.kept)(list(rows), [0, 999], 1000)

    assert match_log([LogFile("\n".join(rows.values()), kept=kept)]).verdict == "none"


def test_where_room_runs_out_no_case_with_a_veto_is_sure(make_case):
    make_case(signature={"all": ["widget cache is corrupt"], "none": ["cache mode is shared"]})
    parts = progress(300), "cache mode is shared", progress(300), ERROR

    [log] = small(*parts, room=150)

    assert log.kept.is_partial
    assert match_log([log]).verdict == "possible"


def test_repeats_are_counted_and_versions_keep_their_lines(db):
    [log] = small(progress(500), "torch 2.1.0", progress(500), "torch 2.4.0", [ERROR, "step"] * 900)
    answer = match_log([log])

    assert (answer.signature.errors[0].count, log.length) == (900, 2802)
    assert [each.line for each in answer.environment.statements] == [501, 1002]


def test_a_rank_that_fell_silent_keeps_its_last_line(db):
    lines = [f"[rank{r}]: step {n}" for n in range(400) for r in range(16) if r != 13 or n < 200]

    [log] = small(lines)

    assert log.lines[lines.index("[rank13]: step 199") + 1] == "[rank13]: step 199"


def test_each_rank_keeps_its_last_step_above_its_traceback(db):
    lines = [f"[rank{r}]: step {n}" for n in range(60) for r in range(24) if r != 13 or n < 20]
    ending = ["Traceback (most recent call last):", '  File "a.py", line 3, in f', "    g()"]
    ending += ["RuntimeError: Timed out waiting 30000ms for recv operation to complete"]
    lines += [f"[rank{r}]: {each}" for r in range(24) if r != 13 for each in ending]

    assert differences([LogFile("\n".join(lines))], spare_room=0) == {}


@pytest.mark.parametrize(("separator", "line"), [("\r", 2), (" ", 2), ("\r\n", 9002)])
def test_a_line_of_any_length_keeps_its_number(db, monkeypatch, separator, line):
    monkeypatch.setattr("kb.reducing.rows.BLOCK", 2**18)
    [log] = small("start", separator.join([*progress(9000), ERROR, *progress(9000)]), "end")

    assert match_log([log]).signature.errors[0].line == line


def test_the_page_the_excerpt_and_the_explanation_show_original_numbers(make_case):
    make_case(signature={"all": ["widget cache is corrupt"]})
    diagnosis = diagnose(Question(files=small(progress(5000), ERROR)))

    assert LogView(diagnosis, diagnosis.answer.matches).anchor("", 5001) == "L5001"
    assert redacted(diagnosis).excerpt.line("", 5001) == ERROR
    assert [each["line"] for each in explanation_data(diagnosis)["lines"]] == [5001]


def generated(seed):
    chance = random.Random(seed)
    events = [
        ERROR,
        "cache mode is shared",
        "WARNING retrying after a timeout",
        f"CANN 8.{chance.randrange(3)}.RC1",
        "INFO prompt: 'is it RuntimeError: the widget cache is corrupt'",
        'Traceback (most recent call last):\n  File "a.py", line 3, in f\n    g()\nqueue.Empty',
        "RuntimeError: Connection closed by peer [127.0.0.1]:4242",
        "training finished",
    ]
    for rank in range(chance.randint(1, 3)):
        lines, prefix = [], chance.choice(["", f"[rank{rank}]: "])
        for event in chance.choices(events, k=chance.randint(1, 5)):
            size = chance.choice([0, 3, 150, 700])
            lines += chatter(size, seed) if chance.random() < 0.2 else progress(size, prefix)
            lines += [prefix + each for each in event.split("\n")]
        yield LogFile(chance.choice(["\n", "\r\n"]).join(lines), f"rank{rank}.log")


def test_generated_jobs(make_case):
    make_case(signature={"all": ["widget cache is corrupt"], "none": ["cache mode is shared"]})

    found = {seed: differences(list(generated(seed)), spare_room=0) for seed in range(30)}

    assert {seed: each for seed, each in found.items() if each} == {}


def test_real_jobs_and_pastes_among_progress_lines(shared, db):
    store(Evaluation(shared).cases)

    found = {name: differences(logs) for name, logs in padded_samples(shared, every=4)}

    assert {name: each for name, each in found.items() if each} == {}
