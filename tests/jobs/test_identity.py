import pytest

from kb.jobs.job import Worker
from tests.jobs.logs import PEER_GONE, judge, named, plog, raised, states, steps, torchrun

OWN = "ValueError: tile size must be even"


def culprit(files):
    (only,) = judge(files).culprits
    return only.worker


def labelled(label, text):
    return "".join(f"{label}{line}\n" for line in text.splitlines())


@pytest.mark.parametrize(
    ("name", "host"),
    [
        ("{host}/logs/job_x/attempt_0/{local}/stderr.log", "beta"),
        ("{host}.tar.gz/log/workerlog.{local}", "beta"),
        ("{host}/rank{local}.log", "beta"),
        ("{host}/out_{local}.txt", "beta"),
        ("job/{host}/worker_{rank}.log", "beta"),
        ("slurm-81-{rank}.out", None),
        ("rank_{rank}/stdout", None),
    ],
)
def test_a_silent_process_gets_its_global_rank_from_its_neighbours(name, host):
    files = {
        name.format(host=["alpha", "beta"][rank // 2], local=rank % 2, rank=rank): steps()
        + ("" if rank == 3 else raised(rank, PEER_GONE))
        for rank in range(4)
    }

    assert culprit(files) == Worker(3, host)


def test_each_launchers_local_ranks_are_its_own():
    files = {
        "llama-master-0.log": raised(1, PEER_GONE) + torchrun({0: -15, 1: 1}, first=1),
        "llama-worker-0.log": labelled("[default1]:", raised(None, OWN))
        + torchrun({0: -15, 1: 1}, first=1, offset=2),
    }

    assert culprit(files) == Worker(3, "llama-worker-0")


@pytest.mark.parametrize("labels", [("0: ", "1: "), ("node-0: ", "node-1: "), ("", "")])
def test_several_launchers_in_one_file(labels):
    first = raised(0, PEER_GONE) + raised(1, PEER_GONE) + torchrun({0: 1, 1: 1}, first=0)
    second = raised(2, PEER_GONE) + torchrun({0: 1, 1: -9}, first=1, offset=2, pid=200)

    assert named(labelled(labels[1], second) + labelled(labels[0], first)) == [(3, "killed")]


def test_a_number_in_a_launchers_file_name_is_no_rank():
    files = {"rank0.log": "starting", "rank1.log": raised(2, PEER_GONE) + torchrun({0: 1}, 0, 2)}

    assert named(files) == []


def test_a_task_that_slurm_reports():
    log = "".join(labelled(f"{task}: ", steps()) for task in range(3))
    log += labelled("0: ", raised(None, PEER_GONE))
    log += "srun: error: gpu-07: task 2: Out Of Memory\n"

    assert (culprit(log), named(log)) == (Worker(2, "gpu-07"), [(2, "killed")])


def test_a_rank_that_mpirun_reports():
    log = (
        "mpirun noticed that process rank 5 with PID 0 on node gpu-07 exited on\nsignal 9 (Killed)."
    )

    assert culprit(log) == Worker(5, "gpu-07")


def test_vllms_workers():
    log = labelled("(Worker_TP0 pid=80) INFO 03-02 10:11:12 [a.py:1] ", "Loading weights")
    log += labelled("(Worker_TP1 pid=81) ERROR 03-02 10:11:13 [a.py:2] ", raised(None, OWN))

    assert named(log) == [(1, "own_error")]
    assert named(log.replace("Worker_TP1", "Worker_DP1_TP1")) == []


def test_torch_npu_names_the_rank_inside_the_errors_text():
    def signed(rank, error, report):
        trailer = (
            f"[ERROR] 2026-03-02-10:11:12 (PID:8{rank}, Device:{rank}, RankID:{rank}) ERR00100"
        )
        return raised(None, error) + f"{trailer} PTA call acl api failed\n{report}\n"

    waited = "EI0002: The wait execution of the Notify register times out."
    log = signed(0, "RuntimeError: ACL stream synchronize failed", waited)
    log += signed(1, "RuntimeError: call aclnnAdd failed", "EZ1001: the shapes do not broadcast")

    assert states(log) == {0: "timed_out", 1: "failed"}


def test_settings_that_look_like_ranks_are_none():
    log = "LoraConfig(rank=8)\n    rank=16,\n" + raised(0, PEER_GONE) + raised(1, PEER_GONE)

    assert list(states(log)) == [0, 1]


def test_the_files_of_one_process_are_one_worker():
    files = plog(1, "the notify pool is empty", size=2) | {"rank1.log": steps()}

    assert [each.worker for each in judge(files).workers] == [Worker(1, "worker-0", 1)]


def test_hosts_whose_plogs_share_a_folder_are_told_apart_by_their_addresses():
    files = plog(0) | plog(2, "the notify pool is empty")

    flat = {name.partition("/")[2]: text for name, text in files.items()}

    assert culprit(flat) == Worker(2, "192.0.2.1", 0)


def test_a_log_with_no_ranks_has_no_workers():
    assert judge(raised(None, OWN)).workers == ()
