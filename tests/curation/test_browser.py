"""The workbench in Chromium. A script error or a breach of the content policy fails a test."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from kb.curation import record_feedback, record_outcome, send_to_curators
from kb.matching import match_log
from kb.models import InboxEntry
from tests.curation.logs import ANOTHER_FAILURE, CAUSE, LOG, OTHER_REPORTER, PHRASE
from tests.curation.visitor import CASES, INBOX

pytestmark = pytest.mark.django_db(transaction=True)
PATIENCE = 20_000


@pytest.fixture
def new_window(browser, live_server):
    windows, faults = [], []

    def open_as(visitor=None, **options):
        window = browser.new_context(base_url=live_server.url, **options)
        windows.append(window)
        window.set_default_timeout(PATIENCE)
        window.on("weberror", faults.append)
        window.on("console", lambda each: "Content Security" in each.text and faults.append(each))
        for cookie in visitor.client.cookies.values() if visitor else ():
            window.add_cookies(
                [{"name": cookie.key, "value": cookie.value, "url": live_server.url}]
            )
        return window.new_page()

    yield open_as
    for window in windows:
        window.close()
    assert faults == []


def shows(page, selector, text):
    expect(page.locator(selector)).to_contain_text(text, timeout=PATIENCE)


def paste(page, text):
    page.goto("/")
    page.fill("#log", text)
    page.get_by_role("button", name="Find the case").click()


def test_a_miss_is_sent_in_becomes_a_case_and_answers_the_next_reporter(new_window, curator):
    reporter = new_window()
    paste(reporter, LOG)
    reporter.get_by_role("button", name="Send to curators").first.click()
    reporter.get_by_role("button", name="Send the excerpt").click()
    shows(reporter, "#send", "Sent.")

    page = new_window()
    page.goto("/admin/")
    page.fill("[name=username]", "curator")
    page.fill("[name=password]", "correct horse")
    page.keyboard.press("Enter")
    page.get_by_role("link", name=PHRASE).click()
    page.get_by_role("button", name="Draft a case").click()
    shows(page, "#answered-entries", PHRASE)
    page.fill("#id_title", "The gearbox table is cut short")
    page.fill("#id_resolution", "Copy the table again.")
    with page.expect_response(lambda response: response.request.resource_type == "fetch"):
        page.get_by_role("button", name="Try and preview").click()
    page.get_by_role("button", name="Publish").click()
    shows(page, ".messagelist", "1 inbox entry is now answered")

    second = new_window()
    paste(second, OTHER_REPORTER)
    shows(second, "h1", "This is a known failure.")
    shows(second, "main", "Copy the table again.")


def test_the_trial_the_preview_and_the_checks_follow_the_typing(new_window, curator, make_gearbox):
    page = new_window(curator)
    case = make_gearbox(logs=[f"{CAUSE}\n{ANOTHER_FAILURE}"])
    page.goto(f"{CASES}{case.pk}/change/")
    page.fill("#id_affects", "cann: >=9, <8")
    shows(page, "#problems-affects", "No version is both")
    page.fill("#id_cause", "Run `fix`.")
    shows(page, "#preview-cause code", "fix")
    page.get_by_role("button", name="sprocket").click()
    shows(page, ".lines [aria-pressed=true] >> nth=1", "sprocket")
    assert "sprocket manifest" in page.input_value("#id_signature-all")
    page.get_by_text("Add an example log").click()
    page.fill("#id_logs-1-text", OTHER_REPORTER)
    shows(page, "#trial", "misses its own example 2")
    shows(page, "#logs-2", "Add an example log")
    assert page.input_value("#id_affects") == "cann: >=9, <8"


def test_without_scripts_lines_are_clicked_and_enter_saves(new_window, curator, make_gearbox):
    case = make_gearbox(state="draft")
    page = new_window(curator, java_script_enabled=False)
    page.goto(f"{CASES}{case.pk}/change/")
    page.get_by_role("button", name=PHRASE).click()
    shows(page, ".lines [aria-pressed=false]", PHRASE)
    page.press("#id_title", "Enter")
    shows(page, ".messagelist", "was saved")
    case.refresh_from_db()
    assert case.signature == {}


@pytest.mark.parametrize("has_scripts", [True, False])
def test_back_and_save_does_not_erase_a_colleagues_edit(
    new_window, curator, colleague, make_gearbox, has_scripts
):
    case = make_gearbox()
    page = new_window(curator, java_script_enabled=has_scripts)
    page.goto(f"{CASES}{case.pk}/change/")
    page.fill("#id_cause", "Mine.")
    page.get_by_role("button", name="Save and close").click()
    shows(page, ".messagelist", "was saved")
    colleague.edit(case).save(cause="Theirs.")
    page.go_back()
    page.fill("#id_symptom", "One more thing.")
    page.get_by_role("button", name="Save and close").click()
    shows(page, ".messagelist", "was saved")
    case.refresh_from_db()
    assert (case.cause, case.symptom) == ("Theirs.", "One more thing.")


def test_back_after_a_save_that_never_arrived_has_the_text_and_its_revision(
    new_window, curator, colleague, make_gearbox
):
    case = make_gearbox()
    page = new_window(curator)
    page.goto(f"{CASES}{case.pk}/change/")
    page.fill("#id_cause", "Mine.")
    page.route("**/change/", lambda route: route.fulfill(status=502, body="Bad gateway"))
    page.get_by_role("button", name="Save and close").click()
    shows(page, "body", "Bad gateway")
    page.unroute("**/change/")
    colleague.edit(case).save(cause="Theirs.")
    page.go_back()
    expect(page.locator("#id_cause")).to_have_value("Mine.")
    page.get_by_role("button", name="Save and close").click()
    shows(page, "#conflict", "You both changed: cause")


def test_the_pages_fit_a_phone_and_have_no_serious_barrier(new_window, curator, make_gearbox):
    case, twin = make_gearbox(), make_gearbox(slug="twin")
    record_feedback(case, "not_fixed", {}, "a reader")
    record_outcome(match_log(ANOTHER_FAILURE))
    send_to_curators(ANOTHER_FAILURE, {})
    page = new_window(curator, locale="zh-CN", viewport={"width": 390, "height": 800})
    for path in (
        "/admin/",
        CASES,
        INBOX,
        "/admin/kb/feedback/",
        f"{INBOX}{InboxEntry.objects.get().pk}/change/",
        f"{CASES}{case.pk}/change/",
        f"{CASES}merge/?case={case.pk}&case={twin.pk}",
    ):
        page.goto(path)
        shows(page, ".sections", "收件箱")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
        assert page.locator(".results").evaluate_all(
            "lists => lists.every(each => each.scrollWidth <= each.clientWidth)"
        ), path
        found = Axe().run(page).response["violations"]
        assert [each["id"] for each in found if each["impact"] in ("serious", "critical")] == []
