import json

import pytest

from kb.matching import match_log
from kb.models import Case
from kb.records import save_case
from tests.exchange.samples import LOG

URL = "https://github.com/Example/gear.box/issues/12"
BODY = f"""<!-- Describe the bug -->
My job on 10.2.3.4 stops.

CANN 8.0.RC2
Python 3.10

```text
Traceback (most recent call last):
  File "/home/alice/train.py", line 41, in <module>
{LOG}
```""".replace("\n", "\r\n")


def issue(body=BODY, *comments, **fields):
    comments = [{"author": {"login": "a"}, "body": each} for each in comments]
    usual = {"number": 12, "title": "[Bug] It stops", "url": URL, "state": "CLOSED"}
    return usual | {"body": body, "comments": comments} | fields


def test_an_issue_becomes_a_draft_with_its_log_versions_and_source(commands):
    commands.load("issues.json", [issue(BODY, "It works for me on CANN 8.1.RC1")])
    case = Case.objects.get()
    assert (case.slug, case.title, case.state) == ("example-gear-box-12", "[Bug] It stops", "draft")
    assert case.log_texts[0].endswith(LOG)
    assert case.seen_on == [{"cann": "8.0.RC2", "python": "3.10"}]
    assert case.sources == [{"url": URL, "title": "Example/gear.box#12"}]
    assert case.symptom == "My job on <ip> stops.\n\nCANN 8.0.RC2\nPython 3.10"
    assert "alice" not in commands.run("export_cases")
    assert match_log(LOG).verdict == "none"
    assert match_log(LOG, trial=case).verdict == "match"


def test_a_log_and_versions_in_a_comment_are_picked_out(commands):
    commands.load("issues.json", [issue("见评论", "Please add the log", BODY, title="训练中止")])
    case = Case.objects.get()
    assert LOG in case.log_texts[0]
    assert (case.language, case.seen_on[0]["cann"]) == ("zh-hans", "8.0.RC2")


def test_an_issue_with_no_log_or_no_body_is_a_draft_too(commands):
    commands.load("issues.json", [issue(None, comments=None)])
    assert Case.objects.get().logs == []


def test_importing_again_leaves_a_curators_work_even_after_a_rename(commands):
    commands.load("issues.json", [issue()])
    case = Case.objects.get()
    for name, value in {"state": "published", "slug": "gearbox"}.items():
        setattr(case, name, value)
        save_case(case)
        assert commands.load("issues.json", [issue()]) == "0 added, 0 updated, 1 unchanged.\n"


def test_the_same_number_in_another_repository_is_another_case(commands):
    other = issue(url="https://github.com/example/sprocket/issues/12")
    assert "2 added" in commands.load("issues.json", [issue(), other])


def test_a_list_without_addresses_is_refused_with_the_right_command(commands):
    message = commands.refusal("issues.json", [{"number": 1, "title": "A", "body": ""}])
    assert "url: an issue needs it. List issues with: gh issue list" in message


def test_real_pastes_import_as_issues(commands, shared):
    lines = (shared / "corpus/pastes.jsonl").read_text().split("\n")[:-1:10]
    issues = [
        issue(f"```\n{json.loads(line)['log']}\n```", url=f"{URL}{number}")
        for number, line in enumerate(lines)
    ]
    assert f"{len(issues)} added" in commands.load("issues.json", issues)
    assert sum(bool(case.logs) for case in Case.objects.all()) >= 0.85 * len(issues)


def from_the_api(number, kind="issues"):
    address = f"Example/gear.box/{kind}/{number}"
    return issue(number=number, comments=3) | {
        "url": f"https://api.github.com/repos/Example/gear.box/issues/{number}",
        "html_url": f"https://github.com/{address}",
        **({"pull_request": {"url": ""}} if kind == "pull" else {}),
    }


PAGES = [[from_the_api(12), from_the_api(13, "pull")], [from_the_api(12), from_the_api(14)]]


@pytest.mark.parametrize(
    "text",
    [
        "".join(map(json.dumps, PAGES)),
        json.dumps(PAGES),
        "".join(json.dumps({"total_count": 4, "items": page}) for page in PAGES),
        json.dumps([[each | {"html_url": None} for each in page] for page in PAGES]),
    ],
    ids=["paginate", "slurp", "search", "without html_url"],
)
def test_what_gh_api_prints_gives_the_same_drafts_and_no_pull_request(commands, text):
    assert commands.load("issues.json", text).startswith("2 added")
    case = Case.objects.get(slug="example-gear-box-12")
    assert case.sources == [{"url": URL, "title": "Example/gear.box#12"}]
    assert "pull requests (1): #13" in commands.errors


@pytest.mark.parametrize(
    "words",
    ["It hangs ~~~ for ever.", "Put ``` around it.", "Run ```ls``` first.", "A <!-- stays open."],
)
def test_a_fences_marks_within_a_line_are_words(commands, words):
    commands.load("issues.json", [issue(f"{words}\n~~~text\nlog\n~~~\nThen it ends.")])
    assert Case.objects.get().symptom == f"{words}\n\nThen it ends."


def test_a_deleted_draft_stays_deleted(commands):
    commands.load("issues.json", [issue()])
    Case.objects.get().delete()
    assert "conflict" in commands.load("issues.json", [issue()])
    assert not Case.objects.exists()
