"""The pages in Chromium. Any script error or breach of the content policy fails a test."""

import gzip

import pytest
from axe_playwright_python.sync_playwright import Axe

from kb.models import SharedResult
from tests.logs.pictures import PNG, box, fake_models
from tests.web.logs import CAUSE, HARMLESS, LOG, SECRET, UNKNOWN

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def visit(browser, live_server, widget):
    contexts, problems = [], []

    def open_page(path="/", **options):
        contexts.append(browser.new_context(base_url=live_server.url, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda m: "Content Security" in m.text and problems.append(m.text))
        page.on("request", lambda r: r.url.startswith(live_server.url) or problems.append(r.url))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def ask(page, text):
    page.goto("/")
    page.fill("#log", text)
    with page.expect_navigation():
        page.click("#box .primary")


def heading(page, text):
    page.get_by_role("heading", level=1, name=text).wait_for()


def paste(page, picture, text=""):
    page.evaluate(
        """([bytes, text]) => {
            const clipboardData = new DataTransfer();
            clipboardData.items.add(new File([new Uint8Array(bytes)], "image.png"));
            clipboardData.setData("text/plain", text);
            const event = new ClipboardEvent("paste", { clipboardData, bubbles: true });
            document.getElementById("log").dispatchEvent(event);
        }""",
        [list(picture), text],
    )


def test_a_pasted_screenshot_is_read_and_its_text_can_be_corrected(visit, monkeypatch):
    fake_models(monkeypatch, [box(CAUSE.replace("libwidget", "libwldget"))])
    page = visit()
    paste(page, PNG, "cells that a spreadsheet copied as text and as a picture")
    assert page.locator(".chosen-files li").count() == 0
    paste(page, PNG)
    page.click("#box .primary")
    read = page.get_by_label("Read from your picture")
    read.fill(read.input_value().replace("libwldget", "libwidget"))
    press(page, "Ask again with this text")
    page.locator("[data-verdict=match]").wait_for()
    page.go_back()
    read.wait_for()


def test_a_paste_is_sent_with_ctrl_enter_and_leads_to_its_line(visit):
    page = visit()
    page.keyboard.insert_text(LOG)
    page.keyboard.press("Control+Enter")
    heading(page, "This is a known failure.")
    page.click(".finding .quote")
    assert page.inner_text(".line:target samp") == CAUSE


def test_dropped_and_chosen_files_are_uploaded_with_progress(visit):
    page = visit()
    packed = gzip.compress(("step 1\n" * 2000 + LOG).encode())
    page.set_input_files(
        "#file", {"name": "rank1.log.gz", "mimeType": "application/gzip", "buffer": packed}
    )
    dropped = page.evaluate_handle(
        """() => {
            const transfer = new DataTransfer();
            for (const name of ["rank0.log", "wrong.log"]) transfer.items.add(new File(["ok"], name));
            return transfer;
        }"""
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": dropped})
    press(page, "Remove wrong.log")
    held = []
    page.route("**/", lambda route: held.append(route), times=1)
    with page.expect_request("**/"):
        press(page, "Find the case")
    page.get_by_role("progressbar").wait_for()
    held[0].continue_()
    heading(page, "Rank 1 failed first.")
    assert page.inner_text(".finding .quote .place") == "rank1.log:2006"
    assert "1 more file" in page.inner_text(".log")
    page.go_back()
    heading(page, "What went wrong?")
    assert page.locator(".chosen-files li").count() == 2


def test_files_outlast_the_language_switch_and_their_result_a_reload(visit):
    page = visit()
    page.set_input_files(
        "#file", {"name": "a.log", "mimeType": "text/plain", "buffer": LOG.encode()}
    )
    page.click(".language")
    press(page, "查找案例")
    heading(page, "这是一个已知故障。")
    page.click(".finding .quote")
    page.reload()
    heading(page, "这是一个已知故障。")
    press(page, "English")
    heading(page, "This is a known failure.")
    assert page.inner_text(".quote .place") == "a.log:6"
    page.go_back()
    assert page.inner_text(".quote .place") == "a.log:6"


def test_a_dropped_folder_keeps_its_paths(visit, tmp_path):
    for host, text in (("worker-0", "fine"), ("worker-1", LOG)):
        (tmp_path / "job" / host).mkdir(parents=True)
        (tmp_path / "job" / host / "train.log").write_text(text)
    page = visit()
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(tmp_path / "job")], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 300, "data": data})
    page.get_by_text("job/worker-1/train.log").wait_for()
    press(page, "Find the case")
    assert page.inner_text(".finding .quote .place") == "job/worker-1/train.log:6"


def test_a_sheet_holds_the_focus_and_takes_a_forgotten_note(visit):
    page = visit()
    ask(page, UNKNOWN)
    press(page, "Send to curators")
    for key in ["Tab"] * 6 + ["Shift+Tab"] * 6:
        page.keyboard.press(key)
        assert page.evaluate("Boolean(document.activeElement.closest('#send'))")
    press(page, "Send the excerpt")
    page.get_by_text("You can still add a note.").wait_for()
    page.fill("#send .note", "on 8 cards")
    press(page, "Send the excerpt")
    page.get_by_text("the excerpt and your note.").wait_for()


def test_a_refused_upload_leaves_the_paste_in_the_box(visit, settings):
    page = visit()
    settings.FAULTBOOK_MAX_LOG_BYTES = 100
    page.fill("#log", "my notes")
    page.set_input_files(
        "#file", {"name": "a.log", "mimeType": "text/plain", "buffer": LOG.encode()}
    )
    press(page, "Find the case")
    page.get_by_text("larger than the limit").wait_for()
    assert page.input_value("#log") == "my notes"


def test_a_search_leads_to_a_case_whose_commands_can_be_copied(visit):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    ask(page, "widget library")
    page.click(".case-rows a")
    page.click("li .copy")
    page.get_by_role("button", name="Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == "source set_env.sh"
    # Plain http has no navigator.clipboard.
    page.evaluate("window.real = navigator.clipboard; delete Navigator.prototype.clipboard")
    page.click("[data-copy=short-link]")
    assert page.evaluate("real.readText()") == page.input_value("#short-link")


@pytest.mark.parametrize("scripts", [True, False], ids=["with scripts", "without scripts"])
def test_a_result_is_shared_after_its_excerpt_was_shown(visit, scripts):
    page = visit(java_script_enabled=scripts)
    ask(page, f"token={SECRET}\n{LOG}")
    press(page, "Share")
    assert page.is_visible("#share textarea")
    assert SECRET not in page.input_value("#share textarea")
    assert not SharedResult.objects.exists()
    press(page, "Create the link")
    colleague = visit(page.input_value("#shared-link"))
    heading(colleague, "This is a known failure.")


@pytest.mark.parametrize("scripts", [True, False], ids=["with scripts", "without scripts"])
def test_feedback_and_sending_are_acknowledged(visit, scripts):
    page = visit(java_script_enabled=scripts)
    ask(page, LOG)
    press(page, "This fixed it")
    page.get_by_text("Thank you.").wait_for()
    press(page, "Send to curators")
    press(page, "Send the excerpt")
    page.get_by_text("Sent.").wait_for()
    assert page.inner_text("#log-heading") == ("Your log" if scripts else "Redacted excerpt")


def test_the_language_switch_keeps_the_paste_and_the_result(visit):
    page = visit()
    page.fill("#log", LOG)
    with page.expect_navigation():
        page.click(".language")
    press(page, "查找案例")
    heading(page, "这是一个已知故障。")
    press(page, "English")
    heading(page, "This is a known failure.")


@pytest.mark.parametrize(
    "options",
    [{}, {"color_scheme": "dark", "locale": "zh-CN", "viewport": {"width": 340, "height": 700}}],
    ids=["light, English, wide", "dark, Chinese, phone"],
)
def test_no_page_has_a_serious_axe_finding_or_scrolls_sideways(visit, make_case, options):
    make_case("Cold cache", kind="harmless", signature={"all": ["gizmo cache is cold"]})
    page, axe, findings = visit(**options), Axe(), []

    def check():
        violations = axe.run(page, options={"resultTypes": ["violations"]}).response["violations"]
        findings.extend(
            (page.title(), each["id"], each["nodes"][0]["html"])
            for each in violations
            if each["impact"] in ("serious", "critical")
        )
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.title()

    for path in (
        "/",
        "/search/?q=widget&tag=install",
        "/cases/libwidget-missing/",
        "/cases/libwidget-missing/card/",
        "/codes/?q=hccl_e",
        "/codes/507035/",
        "/nowhere/",
        "/login/",
    ):
        page.goto(path)
        check()
    for log in (f"torch_npu 2.3.1\n{HARMLESS}\n" + "step 1\n" * 20 + LOG, UNKNOWN):
        ask(page, log)
        page.click(".versions summary")
        check()
    page.click(".verdict [popovertarget=send]")
    check()
    assert not findings


def test_a_long_component_name_does_not_widen_the_list_on_a_phone(visit, make_case):
    make_case("Walrus", component="a_package_with_quite_a_long_name")
    page = visit("/cases/", viewport={"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
