import pytest

from kb.jobs.job import Worker
from tests.jobs.logs import (
    address,
    judge,
    named,
    no_link,
    notify_wait,
    plog,
    states,
    together,
)

UNNAMED = "FFTS+ run failed, base information is streamID:[2], taskID[21], tag[AllReduce_g]"


def job(*errors, **common):
    """Each rank's errors, in order."""
    return together(*(plog(n, *its, size=len(errors), **common) for n, its in enumerate(errors)))


def test_waits_are_followed_to_the_silent_rank():
    blamed = judge(job(notify_wait(1), notify_wait(3), notify_wait(1), ()))

    assert [each.worker for each in blamed.culprits] == [Worker(3, "worker-1", 1)]
    waits = [(each.waiting.rank, each.awaited.rank) for each in blamed.waits]
    assert waits == [(0, 1), (1, 3), (2, 1)]


@pytest.mark.parametrize(
    "wait",
    [
        no_link(0, 1),
        "[Wait][P2PConnected]connected p2p timeout, timeout:120 s. local logicDevid:0, "
        "remote physic id:1.",
        "Transport init error! createLink para:rank[0]-localUserrank[0]-localIpAddr[192.0.2.0/0], "
        "remoteRank[1]-remoteUserrank[1]-remoteIpAddr[192.0.2.0/1], machineType[1]",
        "Transport init error! creakLink para:rank[0]-localUserrank[0]-localIpAddr[192.0.2.0], "
        "dst_rank[1]-remoteUserrank[1]-remote_ip_addr[192.0.2.0], machineType[1]",
        "Cluster Exception Location[IP/ID]:[192.0.2.0/1], ExceptionType:[Stuck Occurred]",
    ],
)
def test_each_way_to_name_a_peer(wait):
    files = job([wait], (), (), ()) | {"worker-0/debug/plog/plog-501_1.log": "started\n"}

    assert named(files) == [(1, "stopped")]


def test_a_peer_that_may_have_been_waiting_too_is_not_named():
    assert named(job(notify_wait(1), (), (), ())) == []


def test_a_cycle_names_its_members_and_not_those_behind_it():
    files = job([no_link(0, 2)], [no_link(1, 0)], [no_link(2, 0)], [no_link(3, 1)])

    assert named(files) == [(0, "cycle"), (2, "cycle")]


def test_a_ring_of_all_ranks_names_nobody_however_long():
    assert named(job(*(notify_wait((rank + 1) % 300) for rank in range(300)))) == []


@pytest.mark.parametrize("odd", [{"index": 6}, {"operator": "AllGather"}])
def test_the_rank_in_another_operator(odd):
    files = job(notify_wait(1), notify_wait(2), notify_wait(3, **odd), notify_wait(0))

    assert named(files) == [(2, "mismatch")]


def test_a_rank_that_waits_for_its_own_stream_ends_the_chain():
    assert named(job(notify_wait(1), notify_wait("local"), notify_wait(1))) == [(1, "stopped")]


def test_one_that_waits_for_an_unnamed_peer_does_not():
    assert named(job(notify_wait(1), [UNNAMED], notify_wait(1))) == []


def test_a_device_fault_outweighs_the_timeout_that_follows_it():
    fault = "there is an aivec error exception, core id is 1"

    assert named(job([UNNAMED], [fault, UNNAMED], [UNNAMED])) == [(1, "own_error")]


def test_an_error_during_the_teardown_does_not_outweigh_the_awaited_rank():
    files = job(notify_wait(1), (), notify_wait(1), ())
    files |= plog(3, "the stream is not in the current context", at="10:31:00")

    assert named(files) == [(1, "stopped")]


def test_the_rank_that_came_after_the_others_had_given_up():
    files = job(*[[UNNAMED]] * 4)

    assert named(files | plog(2, UNNAMED, at="10:45:00")) == [(2, "stopped")]
    assert named(files | plog(2, UNNAMED, at="10:45:00", joined="10:15:00")) == []  # its clock


def test_ranks_that_did_not_reach_the_root():
    roll = (
        "topo exchange server get socket timeout!",
        "connected rankinfo[LINE 0]: [00],[01],[03];",
    )
    lost = "receive msg length from fdhandle failed"
    files = together(plog(0, *roll), plog(1, lost), plog(3, lost))

    assert (named(files), states(files)[2]) == ([(2, "never_joined")], "missing")


def test_the_end_common_to_several_broken_links():
    def broken(peer):
        return [f"[Heartbeat]cqe error status[12], localIP[10.9.9.9], remoteIP:[{address(peer)}]"]

    assert named(job(broken(2), broken(2), broken(0), [UNNAMED])) == [(2, "stopped")]


def test_the_end_common_to_several_mismatches():
    def mismatch(device):
        link = f"Transport init error! createLink para:rank[9]-remoteIpAddr[192.0.2.0/{device}]"
        return ["CMD information count check fail. local[8], remote[4]", link]

    assert named(job(mismatch(1), mismatch(0), mismatch(1), per_host=8)) == [(1, "mismatch")]
    assert named(job(mismatch(1), mismatch(0))) == []


def test_the_device_whose_tls_switch_differs():
    files = job([no_link(0, 1)], [no_link(1, 0)], [no_link(2, 1)], per_host=8)
    for device in range(3):
        name = f"worker-0/run/device-{device}/device-{900 + device}_20260302090000123.log"
        files[name] = f"[INFO] HCCP(7,hccp_service.bin): rs_ssl_init : TLS SWITCH ({device % 2})"

    assert named(files) == [(1, "mismatch")]


def test_an_earlier_run_on_the_same_device_is_left_out():
    earlier = plog(0, "the notify pool is empty", size=3, pid=70, joined="08:00:00", at="08:30:00")

    assert named(job(notify_wait(1), (), notify_wait(1)) | earlier) == [(1, "stopped")]


def test_a_chain_that_leaves_the_logs_says_which_is_missing():
    files = together(plog(0, *notify_wait(9), size=16), plog(1, *notify_wait(0), size=16))

    assert (named(files), states(files)[9]) == ([], "missing")
