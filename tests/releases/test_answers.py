"""The shipped indexes, and how their facts reach the reader."""

import json

import pytest
from bs4 import BeautifulSoup

from kb.diagnosis import Question, diagnose
from kb.diagnosis.excerpt import Excerpt
from kb.diagnosis.excerpting import redacted
from kb.diagnosis.snapshot import resumed, snapshot_of
from kb.packs import shipped_packs
from kb.presentation.data import answer_data
from kb.presentation.terminal import report_text
from kb.releases.checking import listing_problems
from kb.releases.packages import Package, packages_in
from tests.releases.making import SITE, facts, no_import, traceback

pytestmark = pytest.mark.django_db

LOG = "transformers 4.52.4\n" + traceback(
    no_import("AdamW", "transformers"), f"{SITE}/llamafactory/train.py", "from transformers import AdamW"
)  # fmt: skip
ADVICE = (
    "transformers has AdamW up to 4.49.0; you have 4.52.4. "
    "Upgrade the caller, llamafactory, or install transformers<4.50."
)


def test_the_corpus(shared):
    for row in map(json.loads, (shared / "corpus/releases.jsonl").read_text().splitlines()):
        found = [
            (fact["package"], fact["name"], side, span[side])
            for fact in facts(row["log"])
            for span in fact["present"]
            for side in ("from", "until")
            if side in row or not row["package"]
        ]
        sides = [side for side in ("from", "until") if side in row]
        assert found == [(row["package"], row["name"], side, f"{row[side]}.0") for side in sides]


@pytest.mark.parametrize(
    ("error", "first"),
    [
        ("ValueError: The checkpoint you are trying to load has model type `qwen3` but Transformers does not recognize this architecture.", "4.51.0"),
        ("ValueError: Model architectures ['Qwen3ForCausalLM'] are not supported for now.", "0.8.4"),
    ],
)  # fmt: skip
def test_an_architecture_has_a_first_release(error, first):
    assert facts(error)[0]["present"] == [{"from": first, "until": None}]


def test_a_bare_key_is_an_architecture_only_where_those_are_looked_up():
    table = f"{SITE}/transformers/models/auto/configuration_auto.py"
    assert facts(traceback("KeyError: 'mistral'", table))[0]["present"][0]["from"] == "4.34.0"
    assert not facts(traceback("KeyError: 'mistral'"))


def test_the_shipped_indexes_are_small():
    sizes = [len(pack.files[each.path]) for pack in shipped_packs() for each in packages_in(pack)]
    assert len(sizes) == 9
    assert sum(sizes) < 20_000_000
    assert not [problem for pack in shipped_packs() for problem in listing_problems(pack)]


def test_the_page_the_terminal_and_chat_give_the_advice(client):
    page = BeautifulSoup(client.post("/", {"log": LOG}).content, "html.parser")
    assert page.select_one(".releases p").text == ADVICE
    assert ADVICE in report_text(answer_data(diagnose(Question(LOG))))
    reply = client.post("/api/v1/lookup/", {"text": LOG}, "application/json").json()["reply"]
    assert "transformers has AdamW up to 4.49.0" in reply


def test_a_follow_up_keeps_the_caller_and_follows_a_corrected_version():
    filler = "a line of progress that says nothing at all\n" * 500
    log = filler + LOG.replace("import AdamW", "import (\n" + "        Name,\n" * 12 + "    )")
    first = redacted(diagnose(Question(log)))
    again = resumed(Excerpt.parse(first.excerpt.text), json.loads(json.dumps(snapshot_of(first))))
    assert not again.source.is_whole
    assert [each["advice"] for each in answer_data(again)["releases"]] == [ADVICE]
    older = again.answer.environment.overridden({"transformers": "4.45.0"})
    assert again.with_versions(older).releases == []


def test_an_error_that_the_job_went_on_from_gets_no_fact():
    steps = "".join(f"step {number}/30 loss 0.{90 - number}\n" for number in range(1, 31))
    answer = answer_data(diagnose(Question(f"{LOG}{steps}Training completed.\n")))
    assert (answer["job"]["outcome"], answer["releases"]) == ("completed", [])


@pytest.mark.parametrize(
    "log",
    [
        "Segmentation fault (core dumped)",
        traceback("RuntimeError: one of the several long messages that only a script of ours has"),
        traceback("ModuleNotFoundError: No module named 'yaml'"),
    ],
)
def test_other_errors_open_no_index(monkeypatch, log):
    monkeypatch.setattr(Package, "index", property(lambda _: pytest.fail("an index was opened")))
    assert facts(log) == []


def test_a_wrapper_is_not_traced_to_its_source():
    wrapped = "RuntimeError: Worker failed with error 'The sprocket is bent', please check the stack trace above for the root cause"
    assert facts(wrapped) == []
