from kb.curation import record_outcome, send_to_curators
from kb.curation.picking import MAX_LINES, pickable_lines
from kb.matching import match_log
from kb.models import Case
from tests.curation.logs import ANOTHER_FAILURE, CAUSE, LOG, OTHER_REPORTER, PHRASE, WRAPPER

TRY = "Try and preview"


def test_a_trial_reports_on_each_example_and_saves_nothing(curator, make_gearbox):
    page = curator.edit(make_gearbox()).press(TRY, {"logs-1-text": ANOTHER_FAILURE})
    assert "Example 1 matches." in page.text("#own-examples .good")
    assert "xample 2" in page.text("#own-examples .bad")
    assert Case.objects.get().log_texts == [CAUSE]


def test_a_trial_names_the_cases_whose_examples_it_would_take(curator, make_gearbox, make_case):
    make_case("Sprocket", logs=[ANOTHER_FAILURE], signature={"all": ["sprocket manifest"]})
    page = curator.edit(make_gearbox(state="draft"))
    assert page.text("#taken-examples") == "It takes none."
    broad = {"signature-all": "", "signature-any": f"{PHRASE}\n{ANOTHER_FAILURE}"}
    assert (
        page.press(TRY, broad).text("#taken-examples") == "Also matches, but comes after: Sprocket"
    )
    rival = {"signature-all": ANOTHER_FAILURE, "logs-0-text": ANOTHER_FAILURE}
    assert page.press(TRY, rival).text("#taken-examples") == "Takes an example from: Sprocket"


def test_a_trial_lists_the_waiting_logs_that_it_would_answer(curator, make_gearbox):
    send_to_curators(OTHER_REPORTER, {})
    record_outcome(match_log(ANOTHER_FAILURE))
    answered = curator.edit(make_gearbox(state="draft")).text("#answered-entries")
    assert PHRASE in answered
    assert "sprocket" not in answered


def test_a_signature_that_misses_its_example_is_saved_only_as_a_draft(curator, make_gearbox):
    case = make_gearbox(state="draft")
    page = curator.edit(case).press("Publish", {"signature-all": "flywheel is loose"})
    assert "misses its own example 1, which lacks: flywheel is loose" in page.text("[role=alert]")
    page.save()
    case.refresh_from_db()
    assert (case.state, case.signature) == ("draft", {"all": ["flywheel is loose"]})


def test_a_published_case_cannot_be_given_a_signature_of_wrappers(curator, make_gearbox):
    page = curator.edit(make_gearbox(logs=[LOG])).save({"signature-all": WRAPPER})
    assert "wrappers alone" in page.text("[role=alert]")
    assert Case.objects.get().revision == 1


def test_clicking_a_line_adds_its_phrase_and_clicking_again_drops_it(curator, make_gearbox):
    page = curator.edit(make_gearbox(logs=[f"{CAUSE}\n{ANOTHER_FAILURE}"]))
    page = page.press("sprocket", {"part": "any"})
    assert "sprocket manifest" in page.value("signature-any")
    assert len(page.html.select(".lines [aria-pressed=true]")) == 2
    page = page.press("gearbox")
    assert page.value("signature-all") == ""
    assert "sprocket" in page.text(".lines [aria-pressed=true]")


def test_clicking_a_line_with_no_words_says_so(curator, make_gearbox):
    page = curator.edit(make_gearbox(logs=[f"=====\n{CAUSE}"])).press("=====")
    assert "nothing that a signature could look for" in page.text("#lines")


def test_a_long_example_offers_the_signatures_lines_and_its_errors():
    noise = [f"step {number} done" for number in range(500)]
    text = "\n".join(["flywheel engaged", *noise, CAUSE, *noise])
    lines = pickable_lines(text, {"all": ["flywheel engaged"]})
    assert len(lines) == MAX_LINES
    assert [(each.number, each.part, each.is_cause) for each in lines[:2]] == [
        (1, "all", False),
        (502, "", True),
    ]


def test_markdown_is_previewed_and_a_link_to_no_case_is_pointed_out(curator, make_gearbox):
    page = curator.edit(make_gearbox()).press(TRY, {"resolution": "Run `fix`, see [[nowhere]]."})
    assert page.text("#preview-resolution code") == "fix"
    assert "No case has the slug nowhere." in page.text("#trial")


def test_a_mistake_in_one_box_does_not_stop_the_trial(curator, make_gearbox):
    page = curator.edit(make_gearbox()).press(TRY, {"slug": "? ?", "signature-all": "flywheel"})
    assert page.text("#problems-slug")
    assert "lacks: flywheel" in page.text("#trial")


def test_a_secret_in_an_example_is_pointed_out_and_redacted_on_request(curator, make_gearbox):
    page = curator.edit(make_gearbox(logs=[LOG])).press("Redact the examples")
    assert "hunter2" not in page.value("logs-0-text")
    assert CAUSE in page.value("logs-0-text")
    assert "seems to hold a secret" not in page.text("#trial")


def test_a_trial_says_why_each_case_won_or_lost(curator, make_gearbox, make_case):
    make_case("Rival", signature={"all": [PHRASE]})
    page = curator.edit(make_gearbox(state="draft", logs=[f"<b>clutch</b> is open\n{CAUSE}"]))
    reasons = page.press(TRY, {"signature-none": "clutch"}).text("#contenders-1")
    assert "Sure: Rival The log has the phrases of the case's signature." in reasons
    assert "Not shown: this case The log has a phrase that rules the case out." in reasons
    assert "1: <b>clutch</b> is open" in reasons


def test_a_trial_names_the_rule_that_took_each_line(curator, make_gearbox):
    page = curator.edit(make_gearbox(state="draft", logs=[f"{CAUSE}\n{WRAPPER}"]))
    assert "/wrappers/" in page.text("#line-rules-1").partition(WRAPPER)[2]
