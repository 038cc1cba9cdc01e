import random
from pathlib import Path

import pytest

from tests.jobs.logs import PEER_GONE, TIMED_OUT, judge, named, raised, states, steps, torchrun

RUNS = Path(__file__).parent / "runs"
REAL = {
    "shell-hang": [(0, "stopped")],
    "shell-two-failures": [(1, "own_error"), (3, "own_error")],
    "shell-import-before-joining": [(1, "own_error")],
    "shell-killed-beside-noise": [(1, "stopped")],
    "torchrun-early-exit": [(1, "left")],
    "torchrun-blames-a-victim": [(2, "own_error")],
    "torchrun-all-alike": [],
    "torchrun-monitored-barrier": [(1, "stopped")],
    "torchrun-restarted-and-finished": [],
    "torchrun-log-dir-segfault": [(2, "own_error")],
    "two-nodes-early-exit": [(1, "left")],
    "spawn-hang": [],  # only one of the victims is heard
    "spawn-exception": [(3, "own_error")],
}
OWN = "ValueError: tile size must be even"


def run(name):
    paths = sorted(each for each in (RUNS / name).rglob("*") if each.is_file())
    return {str(each.relative_to(RUNS / name)): each.read_text("utf-8") for each in paths}


def victims(*ranks, error=TIMED_OUT, name="rank{}.log"):
    return {name.format(rank): steps() + raised(rank, error) for rank in ranks}


@pytest.mark.parametrize("name", REAL)
def test_real_runs(name):
    assert named(run(name)) == REAL[name]


@pytest.mark.parametrize("name", REAL)
def test_the_order_of_files_decides_nothing(name):
    def told(files):
        blamed = judge(dict(files))
        return blamed.culprits, blamed.waits, blamed.workers

    files, chance = list(run(name).items()), random.Random(name)

    assert all(told(chance.sample(files, len(files))) == told(files) for _ in range(3))


@pytest.mark.parametrize("seed", range(40))
def test_the_one_at_fault_is_named_in_any_layout(seed):
    chance = random.Random(seed)
    size = chance.randint(3, 9)
    culprit, error = chance.randrange(size), chance.choice([OWN, None])
    name = chance.choice(["rank{}.log", "worker_{}.log", "o/out-{}.txt", "node-{}/train.log", ""])
    endings = {r: raised(r, chance.choice([TIMED_OUT, PEER_GONE])) for r in range(size)}
    endings[culprit] = raised(culprit, error) if error else ""
    order = chance.sample(range(size), size)
    if name:
        files = {name.format(rank): steps() + endings[rank] for rank in order}
    else:
        files = "".join([*(steps(3, f"[rank{r}]: ") for r in order), *map(endings.get, order)])

    blamed = judge(files)

    assert [each.worker.rank for each in blamed.culprits] == [culprit]
    known = {each.worker for each in blamed.workers}
    assert len(known) == size
    assert {w for each in blamed.waits for w in (each.waiting, each.awaited)} <= known


def test_a_silent_rank_is_shown_by_its_last_line_and_a_victims():
    blamed = judge(victims(0, 2) | {"rank1.log": steps()})

    (culprit,) = blamed.culprits
    assert [(each.file, each.line) for each in culprit.evidence] == [
        ("rank1.log", 3),
        ("rank0.log", 7),
    ]
    assert [(each.waiting.rank, each.awaited.rank) for each in blamed.waits] == [(0, 1), (2, 1)]
    assert blamed.cause is None


@pytest.mark.parametrize(
    "files",
    [
        raised(3, TIMED_OUT),
        "world_size=2\n" + raised(0, TIMED_OUT),
        raised(0, TIMED_OUT) + raised(1, TIMED_OUT) + raised(3, TIMED_OUT),
        raised(0, TIMED_OUT) + torchrun({0: 1, 1: -15}, first=0),
        victims(0, 1, 2),
        victims(0, 1) | {"rank2.log": steps(), "rank3.log": steps()},
        victims(0, 1, 2, error=OWN),
        victims(0, 1, error=OWN) | victims(2),
        raised(0, OWN) + raised(1, OWN) + torchrun({0: 1, 1: 1, 2: -15, 3: -15}, first=0),
        raised(None, OWN) + raised(None, PEER_GONE) + torchrun({0: 1, 1: 1}, first=0),
        raised(None, OWN) * 2 + torchrun({0: 1, 1: -15, 2: -15}, first=0),
        "Received 15 death signal, shutting down workers\n" + torchrun({0: -15, 1: -15}, first=0),
        f"(RayWorkerWrapper pid=8) [rank1]: {OWN} [repeated 3x across cluster]",
        {"1_build.txt": "ok", "2_test.txt": raised(None, OWN)},
    ],
)
def test_where_the_logs_do_not_tell_nobody_is_named(files):
    assert named(files) == []


def test_a_paste_of_one_ranks_own_error_names_it():
    assert named(raised(5, OWN)) == [(5, "own_error")]


def test_the_rank_that_differs_leads_even_if_the_rests_error_is_unknown():
    unknown = "RuntimeError: the ring was torn down by a neighbour"

    assert named(victims(0, 1, 3, error=unknown) | victims(2, error=OWN)) == [(2, "own_error")]


def test_a_rank_whose_log_was_left_out_is_missing():
    files = victims(0, 1, 3)

    assert (named(files), states(files)[2]) == ([], "missing")


def test_a_rank_that_never_joined():
    waited = "torch.distributed.DistStoreError: wait timeout after 6000ms, keys: /default_pg/0"
    files = {f"worker_{n}.log": "starting\n" + raised(None, waited) for n in (0, 2)}

    assert named(files | {"worker_1.log": "starting"}) == [(1, "never_joined")]


def test_the_launchers_root_cause_may_be_a_victim():
    log = raised(0, PEER_GONE) + raised(2, OWN) + torchrun({0: 1, 1: -15, 2: -15}, first=0)

    assert named(log) == [(2, "own_error")]
    assert states(log) == {0: "disconnected", 1: "terminated", 2: "failed"}


def test_an_error_that_was_only_logged_yields_to_a_kill():
    noise = "[rank0]: 2026-03-02 10:11:00 ERROR could not upload the metrics"

    assert named(f"{noise}\n" + torchrun({0: -15, 1: -9}, first=1)) == [(1, "killed")]


def test_an_exception_counts_although_a_barrier_then_timed_out():
    handling = "[rank1]: During handling of the above exception, another exception occurred:\n"
    files = victims(0, 2) | {"rank1.log": raised(1, OWN) + handling + raised(1, TIMED_OUT)}

    assert named(files) == [(1, "own_error")]


def test_buffered_progress_after_the_traceback_does_not_undo_it():
    assert named(victims(0, 2) | {"rank1.log": raised(1, OWN) + steps()}) == [(1, "own_error")]


def test_of_several_that_were_put_down_the_one_behind_is_named():
    log = "".join(steps(2 if rank == 2 else 3, f"[rank{rank}]: ") for rank in range(4))
    log += raised(0, TIMED_OUT) + torchrun({0: 1, 1: -15, 2: -15, 3: -15}, first=0)

    assert named(log) == [(2, "stopped")]


def test_connections_lost_because_the_job_was_cancelled_blame_nobody():
    ranks = "".join(steps(3, f"[rank{rank}]: ") for rank in range(3))
    stop, lost = "Received 15 death signal\n", raised(0, PEER_GONE) + raised(1, PEER_GONE)

    assert named(ranks + stop + lost) == []
    assert named(ranks + lost + stop) == [(2, "stopped")]


def test_tracebacks_that_name_no_rank_are_matched_with_the_exits():
    lost = raised(None, PEER_GONE)

    assert named(lost + torchrun({0: 1, 1: -11, 2: -15}, first=0)) == [(1, "killed")]
    assert named(lost * 2 + torchrun({0: 1, 1: -15, 2: 1}, first=0)) == [(1, "stopped")]
    assert named(lost + torchrun({0: 1, 1: 1, 2: -15}, first=0)) == []
    assert named(raised(None, OWN) + torchrun({0: -15, 1: 1}, first=1)) == [(1, "own_error")]


@pytest.mark.parametrize(("status", "reason"), [(1, "own_error"), (-6, "killed")])
def test_an_exit_that_a_victim_could_have_too_counts_only_beside_the_output(status, reason):
    summary = torchrun({0: -15, 1: status, 2: -15}, first=1)

    assert (named(summary), named(steps() + summary)) == ([], [(1, reason)])


def test_the_rank_that_left_is_named_and_not_the_one_put_down_after_it():
    def log(error):
        return raised(0, error) + raised(2, error) + torchrun({0: 1, 2: 1, 3: -15}, first=0)

    assert (named(log(PEER_GONE)), named(log(TIMED_OUT))) == ([(1, "left")], [])


def test_a_host_that_fell_silent():
    files = victims(0, 1, name="node-0/rank{}.log")
    files |= {f"node-1/rank{rank}.log": steps() for rank in (2, 3)}

    assert {each.worker.host for each in judge(files).culprits} == {"node-1"}


def test_separate_failures_are_in_order_although_the_year_turns():
    files = {
        "rank0.log": f"E0101 00:00:01.000000 7 a.py:1] {OWN}",
        "rank1.log": "E1231 23:59:59.000000 8 a.py:1] KeyError: 'rope'",
    }

    assert named(files) == [(1, "own_error"), (0, "own_error")]


def test_a_skewed_clock_does_not_make_a_victim_the_culprit():
    files = {"rank0.log": f"2026-03-02 02:00:00 ERROR {PEER_GONE}"}
    files["rank1.log"] = f"2026-03-02 10:00:00 ERROR {OWN}"
    files["rank2.log"] = f"2026-03-02 02:00:00 ERROR {PEER_GONE}"

    assert named(files) == [(1, "own_error")]


def test_only_the_last_attempt_counts():
    first = raised(0, OWN) + torchrun({0: 1}, first=0).splitlines()[0]
    console = f"{first}\n" + raised(1, "KeyError: 'rope'") + torchrun({0: -15, 1: 1}, 1, pid=200)
    folders = {
        "logs/job_x/attempt_0/0/stderr.log": raised(0, OWN),
        "logs/job_x/attempt_1/0/stderr.log": raised(0, PEER_GONE),
        "logs/job_x/attempt_1/1/stderr.log": raised(1, "KeyError: 'rope'"),
    }
    appended = raised(0, OWN) + torchrun({0: 1, 1: -15}, 0)
    appended += raised(1, "KeyError: 'rope'") + torchrun({0: -15, 1: 1}, 1, pid=200)

    assert named(console) == named(folders) == named(appended) == [(1, "own_error")]


def watchdog(rank, sequence=808, operation="ALLREDUCE", count=64):
    return (
        f"[rank{rank}]:[E302 10:11:12.123 ProcessGroupNCCL.cpp:616] [Rank {rank}] Watchdog caught "
        f"collective operation timeout: WorkNCCL(SeqNum={sequence}, OpType={operation}, "
        f"NumelIn={count}, NumelOut={count}, Timeout(ms)=600000) ran for 600020 milliseconds\n"
    )


@pytest.mark.parametrize("odd", [{"sequence": 807}, {"operation": "BROADCAST"}, {"count": 1}])
def test_the_rank_in_another_collective(odd):
    log = watchdog(0) + watchdog(1) + watchdog(2, **odd) + watchdog(3)

    assert named(log + torchrun(dict.fromkeys(range(4), -6), first=0)) == [(2, "mismatch")]


def test_the_rank_that_enqueued_nothing_while_the_others_waited():
    idle = (
        "[rank1]:[E302 10:11:13.123 ProcessGroupNCCL.cpp:1746] [PG ID 0 PG GUID 0(default_pg) Rank 1]"
        " Received a dump signal due to a collective timeout from rank 0 and we will try our best"
        " to dump the debug info. Last enqueued NCCL work: 807, last completed NCCL work: 807.\n"
    )
    log = watchdog(0) + watchdog(2) + idle

    assert named(log) == [(1, "stopped")]
    assert named(log + torchrun({0: -6, 1: -15, 2: -6}, first=0)) == [(1, "stopped")]
    assert named(log + torchrun({0: -6, 1: -6, 2: -6}, first=0)) == [(1, "stopped")]
    assert named(watchdog(0) + watchdog(1) + watchdog(2)) == []
