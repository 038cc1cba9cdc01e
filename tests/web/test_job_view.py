"""How a job is shown, whatever worked it out."""

from dataclasses import replace

import pytest
from django.test import Client

from kb.diagnosis import door
from kb.jobs.job import Culprit, Evidence, Job, Wait, Worker, WorkerEnding
from kb.presentation.job_data import job_data
from kb.presentation.job_report import JobReport
from tests.web.logs import CAUSE, fields_of, page_of, text_of

pytestmark = pytest.mark.django_db

SENTENCE = "Rank 13 (device 5) on worker-1 failed first; 63 others timed out waiting."


def job_of(size, host="worker-{}", reason="own_error", state="failed"):
    workers = [Worker(rank, host.format(rank // 8), rank % 8) for rank in range(size)]
    proof = (Evidence(1, CAUSE),)
    return Job(
        "failed",
        (Culprit(workers[13], reason, proof),),
        tuple(
            Wait(each, workers[13 if each.rank == 0 else 0]) for each in workers if each.rank != 13
        ),
        tuple(WorkerEnding(each, state if each.rank == 13 else "timed_out") for each in workers),
    )


@pytest.fixture
def with_job(monkeypatch):
    def use(job, match=door.match_both_readings):
        monkeypatch.setattr(
            door, "match_both_readings", lambda *a, **k: replace(match(*a, **k), job=job)
        )

    return use


def test_the_page_its_link_the_terminal_and_chat_say_the_same(client, paste, with_job):
    with_job(job_of(64))
    page = paste(CAUSE)
    link = client.post("/result/share/", fields_of(page.select_one("#share form"))).url
    for each in (page, page_of(Client().get(link))):
        assert text_of(each.h1) == SENTENCE
        assert [text_of(group) for group in each.select(".job-groups h3")] == [
            "To blame 1",
            "Timed out waiting 63",
        ]
        assert [text_of(wait) for wait in each.select(".waits li")] == [
            "Ranks 1–12, 14–63 waited for rank 0 on worker-0",
            "Rank 0 on worker-0 waited for rank 13 (device 5) on worker-1",
        ]
        lines = each.select_one(each.select_one(".cells.culprit a")["href"])
        assert each.select_one(lines.a["href"]).samp.text == CAUSE
    text = client.post("/api/v1/match/?format=text", CAUSE, content_type="text/plain").text
    chat = client.post("/api/v1/lookup/", {"text": CAUSE}, content_type="application/json").json()
    assert text.startswith(f"{SENTENCE}\n")
    assert chat["reply"].startswith(f"{SENTENCE}\n")


def test_hosts_that_are_addresses_are_not_passed_on(client, paste, with_job):
    with_job(job_of(16, host="10.20.30.4{}"))
    link = client.post("/result/share/", fields_of(paste(CAUSE).select_one("#share form"))).url
    chat = client.post("/api/v1/lookup/", {"text": CAUSE}, content_type="application/json").text
    assert "10.20.30" not in client.get(link).text + chat


def test_a_culprit_with_no_log_is_asked_for():
    report = JobReport(job_data(job_of(16, reason="never_joined", state="missing")))
    assert report.sentence.startswith("Rank 13 (device 5) on worker-1 never joined;")
    assert (
        report.logs_to_fetch
        == "Fetch the log of rank 13 (device 5) on worker-1, which is not among these."
    )


def test_the_next_steps_suit_the_job(paste, with_job):
    log = "[rank0]: RuntimeError: the sprocket manifest is unreadable"
    alone = paste(log).select_one(".findings .prose").text
    with_job(job_of(16, reason="stopped", state="silent"))
    hung = paste(log).select_one(".findings .prose").text
    assert ("logs of all ranks" in alone, "py-spy" in alone) == (True, False)
    assert ("logs of all ranks" in hung, "py-spy" in hung) == (False, True)


def test_a_cycle_names_each_of_its_members():
    first, second = Worker(host="a", device=0), Worker(host="b", device=1)
    job = Job(
        "failed",
        (Culprit(first, "cycle"), Culprit(second, "cycle")),
        (Wait(first, second), Wait(second, first)),
        (WorkerEnding(first, "timed_out"), WorkerEnding(second, "timed_out")),
    )
    report = JobReport(job_data(job))
    assert report.sentence == "Device 0 on a and device 1 on b waited for each other."
    assert len(report.links) == 2
