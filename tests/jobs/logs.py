"""Small jobs' logs, written as the products print them."""

from kb.jobs.ranks import find_culprits
from kb.signatures.log import Log

TIMED_OUT = (
    "RuntimeError: [gloo/transport/tcp/unbound_buffer.cc:78] "
    "Timed out waiting 10000ms for recv operation to complete"
)
PEER_GONE = (
    "RuntimeError: [gloo/transport/tcp/pair.cc:553] Connection closed by peer [192.0.2.1]:81"
)
GROUP = "192.0.2.1%eth0_60000_0_1772446272123456"


def judge(files):
    files = {"": files} if isinstance(files, str) else files
    return find_culprits([Log(text, name) for name, text in files.items()])


def named(files):
    return [(each.worker.rank, each.reason) for each in judge(files).culprits]


def states(files):
    return {each.worker.rank: each.state for each in judge(files).workers}


def steps(last=3, prefix=""):
    return "".join(f"{prefix}step {n} loss 0.{9 - n}\n" for n in range(1, last + 1))


def raised(rank, error, prefix=""):
    mark = prefix if rank is None else f"{prefix}[rank{rank}]: "
    lines = (
        "Traceback (most recent call last):",
        '  File "train.py", line 9, in main',
        "    run()",
    )
    return "".join(f"{mark}{line}\n" for line in (*lines, error))


def torchrun(exits, first, offset=0, pid=100):
    """`exits` are the statuses by local rank."""
    lines = [
        f"W0302 10:11:12.100000 7 api.py:1028] Sending process {pid + local} closing signal SIGTERM"
        for local, status in exits.items()
        if status == -15 and local != first
    ]
    lines += [
        f"E0302 10:11:12.200000 7 api.py:1002] failed (exitcode: {exits[first]}) "
        f"local_rank: {first} (pid: {pid + first}) of binary: python",
        "torch.distributed.elastic.multiprocessing.errors.ChildFailedError:",
    ]
    for local, status in exits.items():
        lines += [
            "  host      : localhost",
            f"  rank      : {local + offset} (local_rank: {local})",
            f"  exitcode  : {status} (pid: {pid + local})",
        ]
    return "\n".join([*lines, "=" * 60, ""])


def plog(rank, *errors, size=4, at="10:30:00", joined="10:00:00", pid=None, per_host=2):
    """One process's files, as CANN lays them out."""
    host, device = divmod(rank, per_host)
    pid = pid or 500 + rank

    def lines(level, time, texts):
        return "".join(
            f"[{level}] HCCL({pid},python):2026-03-02-{time}.123.456 [a.cc:1] [{pid}]{text}\n"
            for text in texts
        )

    start = (
        f"[HCCL_TRACE]SetupAgent rankNum[{size}], rank[{rank}], rootInfo identifier[{GROUP}], "
        f"server[192.0.2.{host}%eth0], logicDevId[{device}], phydevId[{device}], "
        f"deviceIp[{address(rank)}]",
        "HCCL_EXEC_TIMEOUT set by environment to [600]s",
    )
    name = f"worker-{host}/%s/plog/plog-{pid}_20260302100000123.log"
    files = {name % "run": lines("INFO", joined, start)}
    return files | ({name % "debug": lines("ERROR", at, errors)} if errors else {})


def address(rank):
    return f"10.0.{rank // 200}.{rank % 200}"


def notify_wait(peer, index=7, operator="AllReduce"):
    return (
        "Task run failed, base information is streamID:[3], taskID[9], taskType[Notify Wait], "
        f"tag[{operator}_{GROUP}], index[{index}]",
        f"Task run failed, para information is notify id:[0x50], stage:[0], remote rank:[{peer}].",
    )


def no_link(rank, peer):
    return (
        f"   |  {address(peer)}({peer})   |   {address(rank)}({rank})   |  client  | no connect |"
    )


def together(*processes):
    return {name: text for files in processes for name, text in files.items()}
