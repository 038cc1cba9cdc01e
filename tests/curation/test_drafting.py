import gzip

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from kb.curation.drafts import draft_from_text
from kb.matching import match_log
from kb.models import Case
from kb.records import CaseRecord, apply_record
from tests.curation.logs import CAUSE, LOG, OTHER_REPORTER, PHRASE
from tests.curation.visitor import CASES

THREAD = f"""Training dies right at the start

Hello all, write to me at alice@example.org.

```text
{LOG}
```

Thanks, same here."""


def draft(visitor, text):
    return visitor.open(f"{CASES}from-log/").press("Draft a case", {"log": text})


def test_a_thread_becomes_a_draft_with_its_versions_and_a_redacted_log(contributor):
    page = draft(contributor, THREAD)
    case = Case.objects.get()
    assert (case.state, case.seen_on) == ("draft", [{"cann": "8.0.RC2", "torch_npu": "2.1.0"}])
    assert PHRASE in case.title
    assert case.log_texts[0].startswith("Traceback")
    assert not any(each in case.log_texts[0] for each in ("hunter2", "alice", "10.2.3.4", "Thanks"))
    assert match_log(OTHER_REPORTER, trial=case).verdict == "match"
    assert "Example 1 matches." in page.text("#trial")


def test_each_founding_report_gives_a_draft_that_answers_it(shared, db):
    reports = [path.read_text() for path in (shared / "reports").glob("*.txt")]
    cases = [apply_record(Case(), CaseRecord().run_validation(draft_from_text(r))) for r in reports]
    verdicts = [match_log(r, trial=case).verdict for r, case in zip(reports, cases, strict=True)]
    assert verdicts == ["match"] * 4


def test_text_with_no_error_gives_its_first_line_as_the_title():
    record = draft_from_text("\n## 训练很慢\n每一步要十秒。")
    assert record == {"state": "draft", "title": "训练很慢", "language": "zh-hans"}


def test_a_compressed_log_file_is_drafted_too(curator):
    upload = SimpleUploadedFile("job.log.gz", gzip.compress(LOG.encode()))
    curator.post(f"{CASES}from-log/", {"file": upload})
    assert CAUSE in Case.objects.get().log_texts[0]


@pytest.mark.parametrize(("text", "complaint"), [(" ", "is empty"), (LOG * 9, "larger than")])
def test_a_refused_paste_is_explained_and_kept(curator, settings, text, complaint):
    settings.FAULTBOOK_MAX_LOG_BYTES = 1000
    page = draft(curator, text)
    assert complaint in page.text("[role=alert]")
    assert page.value("log").strip() == text.replace("\n", "\r\n").strip()


def test_a_log_that_a_case_answers_can_be_added_to_it(curator, make_gearbox):
    make_gearbox()
    page = draft(curator, THREAD)
    assert "A case already answers this log" in page.text()
    page.press("Add the log to this case")
    case = Case.objects.get()
    assert (len(case.logs), case.seen_on) == (2, [{"cann": "8.0.RC2", "torch_npu": "2.1.0"}])


def test_a_known_log_can_still_become_a_case_of_its_own(curator):
    draft(curator, LOG).press("Publish")
    draft(curator, LOG).press("It is another failure")
    assert [case.state for case in Case.objects.order_by("pk")] == ["published", "draft"]


@pytest.mark.parametrize("opening", [CAUSE, "It is slow"])
@pytest.mark.parametrize("padding", [30, 95, 490, 3900])
def test_a_secret_is_redacted_wherever_its_line_is_cut(curator, opening, padding):
    address = f"https://alice:{'hunter2' * 12}@example.org/"
    before = "step done\n" * 500 if opening == CAUSE else ""
    draft(curator, f"{before}{opening} {'x ' * (padding // 2)}{address}")
    assert "hunter2" not in str(Case.objects.values().get())


def test_the_line_that_a_known_case_quotes_is_redacted(curator, make_gearbox):
    make_gearbox()
    page = draft(curator, f"{CAUSE} password=hunter2")
    assert PHRASE in page.text(".rows .log-line")
    assert "hunter2" not in str(page.html)


@pytest.mark.parametrize("is_known", [False, True])
def test_a_file_that_was_passed_over_is_named(curator, make_gearbox, is_known):
    if is_known:
        make_gearbox()
    files = {"job.log": LOG.encode(), "core.4121": b"\x7fELF" + bytes(range(256)) * 9}
    uploads = [SimpleUploadedFile(name, data) for name, data in files.items()]
    assert "core.4121" in curator.post(f"{CASES}from-log/", {"file": uploads}).text(".warning")
