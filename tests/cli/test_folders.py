"""`faultbook match` on folders and large logs, here and through a portal."""

import io
import json
import os

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from kb.cli import asking
from kb.diagnosis import door
from kb.intake import LogFile, LogRefusedError
from kb.intake.reduced_form import MEDIA_TYPE, read_reduced
from kb.reducing import thresholds
from tests.api.test_match_command import match, pipe

ERROR = "RuntimeError: the widget cache is corrupt\n"
PROGRESS = "".join(f"step {n} loss 0.5\n" for n in range(3000))
FORM = 'faultbook reduced 1\n{"log": "a", "rows": 2, "lines": 90}\n7 x\n90*3 ' + ERROR + "end\n"


@pytest.fixture(autouse=True)
def job(make_case, tmp_path, monkeypatch, settings):
    settings.FAULTBOOK_PUBLIC_URL = "https://kb.example.org"
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setattr(thresholds, "WHOLE", 10_000)
    monkeypatch.setattr(asking, "WHOLE", 10_000)
    monkeypatch.chdir(tmp_path)
    make_case(signature={"all": ["widget cache is corrupt"], "none": ["loss 0.7"]})
    for host, text in (("w0", PROGRESS), ("w1", PROGRESS + ERROR)):
        (tmp_path / "job" / host).mkdir(parents=True)
        (tmp_path / "job" / host / "train.log").write_text(text)
    return tmp_path / "job"


def answer(*arguments):
    return json.loads(match(*arguments, "--json")[1])


@pytest.mark.parametrize("paths", [["job"], ["./job/"], ["job/w0", "job/w1"]])
def test_files_are_named_from_the_folder_on(paths):
    [evidence] = answer(*paths)["matches"][0]["evidence"]

    assert (evidence["file"], evidence["line"]) == ("w1/train.log", 3001)


def test_what_is_no_log_is_named_and_not_read(job):
    os.mkfifo(job / "pipe")
    (job / "w0/up").symlink_to("..")
    (job / "latest").symlink_to("w1")
    for name in ("core.4121", "model.safetensors"):
        with (job / name).open("wb") as file:
            file.truncate(2**40)

    assert {each["file"]: each["reason"] for each in answer("job")["skipped"]} == {
        "core.4121": "binary",
        "model.safetensors": "binary",
        "pipe": "special",
        "latest": "link",
        "w0/up": "link",
    }


def test_standard_input_has_no_limit(settings, monkeypatch):
    settings.FAULTBOOK_MAX_LOG_BYTES = 1000
    pipe(monkeypatch, (PROGRESS + ERROR).encode())

    assert answer("-")["matches"][0]["evidence"][0]["line"] == 3001


@pytest.mark.parametrize("whole", [10_000, 2**22])
def test_a_portal_with_a_small_limit_gives_the_same_answer(
    live_server, job, settings, monkeypatch, whole
):
    settings.FAULTBOOK_MAX_LOG_BYTES = 40_000
    monkeypatch.setattr(thresholds, "WHOLE", whole)
    monkeypatch.setattr("kb.cli.remote.rules_digest", lambda: "other rules")
    (job / "empty.log").touch()
    assert answer("job", "--server", live_server.url) == answer("job")

    (job / "w1/train.log").write_text(f"{PROGRESS}step 1 loss 0.7\n{PROGRESS}{ERROR}")
    assert answer("job", "--server", live_server.url)["verdict"] == "none"


def test_a_baseline_reaches_the_matcher_on_every_route(live_server, client, monkeypatch):
    seen, real = [], door.match_both_readings

    def noting(logs, baseline, **options):
        seen.append(([each.length for each in logs], [each.length for each in baseline]))
        return real(logs, baseline=baseline, **options)

    monkeypatch.setattr(door, "match_both_readings", noting)
    match("job/w1", "--baseline", "job/w0")
    match("job/w1", "--baseline", "job/w0", "--server", live_server.url)
    for route in ("/", "/api/v1/match/"):
        good = SimpleUploadedFile("good.log", PROGRESS.encode())
        client.post(route, {"log": PROGRESS + ERROR, "baseline": good})

    assert seen == [([3001], [3000])] * 4


def test_a_baseline_with_no_log_is_refused_as_such(job):
    (job / "empty").mkdir()

    status, sentence = match("job", "--baseline", "job/empty")

    assert (status, sentence.startswith("The baseline cannot be used.")) == (2, True)


def test_the_portals_refusals_point_to_the_command(client, settings):
    files = [io.BytesIO(b"x") for _ in range(4097)]
    assert "faultbook match" in client.post("/api/v1/match/", {"file": files}).json()["detail"]

    settings.FAULTBOOK_MAX_LOG_BYTES = 1000
    assert "faultbook match" in client.post("/api/v1/match/", {"log": PROGRESS}).json()["detail"]


def test_a_case_that_changed_after_the_brief_is_not_sure_of_its_veto(client):
    def verdict(year):
        form = FORM.replace("\n", f'\n{{"briefed_at": "{year}-01-01T00:00:00Z"}}\n', 1)
        return client.post("/api/v1/match/reduced/", form, content_type=MEDIA_TYPE).json()[
            "verdict"
        ]

    assert (verdict(2020), verdict(2999)) == ("possible", "match")


@pytest.mark.parametrize(
    ("old", "new"),
    [("end\n", ""), ('"rows": 2', '"rows": 9'), ("7 x", "91 x"), ("7 x", "x"), (": 90", ": 9")],
)
def test_a_damaged_form_is_refused(old, new):
    assert isinstance(read_reduced(FORM.encode()).logs[0], LogFile)
    with pytest.raises(LogRefusedError, match="does not fit the form"):
        read_reduced(FORM.replace(old, new).encode())
