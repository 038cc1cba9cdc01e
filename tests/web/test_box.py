import gzip
import io
import zipfile
from urllib.parse import urlencode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from kb.web.samples import SAMPLES
from tests.web.logs import CAUSE, LOG, fields_of, page_of, text_of

pytestmark = pytest.mark.django_db


def upload(client, *files, log=""):
    return client.post("/", {"log": log, "file": [SimpleUploadedFile(*each) for each in files]})


def refusal(response):
    page = page_of(response)
    kept = fields_of(page.select_one("#box"))["log"]
    return response.status_code, text_of(page.select_one("#box-error")), kept


def test_a_code_leads_to_its_page(client):
    assert client.post("/", {"log": " ei0006\r\n"}).url == "/codes/EI0006/"


def test_words_lead_to_a_search(client):
    assert client.post("/", {"log": "a&b 卡住"}).url == "/search/?q=a%26b+%E5%8D%A1%E4%BD%8F"


def test_a_short_error_that_reads_like_words_still_gets_its_case(paste, widget):
    assert paste("libwidget.so: cannot open shared object file").select("#case-libwidget-missing")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
def test_a_file_gives_the_same_answer_in_any_encoding(client, widget, encoding):
    data = f"启动训练\n{LOG}".replace("\n", "\r\n").encode(encoding)
    page = page_of(upload(client, ("run.log", data)))
    assert text_of(page.select_one("#L1 samp")) == "启动训练"
    assert text_of(page.select_one("#L7.cause samp")) == CAUSE


def test_of_several_ranks_the_failing_one_is_shown_and_the_quiet_ones_are_named(client, widget):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("logs/rank0.log", "step 1\n")
        files.writestr("logs/rank1.log.gz", gzip.compress(LOG.encode()))
    page = page_of(upload(client, ("logs.zip", archive.getvalue())))
    assert [text_of(each) for each in page.select(".log h3")] == ["logs/rank1.log"]
    assert text_of(page.select_one(".finding .quote .place")) == "logs/rank1.log:6"
    assert "logs/rank0.log" in page.select_one(".log .fold").text


def test_of_two_files_with_one_name_only_the_failing_one_is_marked(client, widget):
    page = page_of(upload(client, ("plog.log", b"step\n" * 9), ("plog.log", LOG.encode())))
    assert [each.samp.text for each in page.select(".line.cause")] == [CAUSE]
    assert text_of(page.select_one(".quote .place")) == "plog.log (2):6"


def test_a_paste_and_a_file_are_read_together(client, widget):
    page = page_of(upload(client, ("run.log", CAUSE.encode()), log="CANN 8.2.RC1"))
    assert page.select(".applies-no")


def test_an_empty_paste_is_refused(client):
    status, sentence, _ = refusal(client.post("/", {"log": " \r\n"}))
    assert (status, sentence) == (400, "The log is empty. Paste the error or choose a file.")


def test_a_binary_file_is_refused_alone_and_named_beside_a_paste(client, widget):
    core = "core", bytes(range(256)) * 8
    assert refusal(upload(client, core)) == (400, "core is a binary file, not a text log.", "")
    page = page_of(upload(client, core, log=LOG))
    assert page.select("#case-libwidget-missing")
    assert text_of(page.select_one(".skipped li")) == "core is a binary file, not a text log."


def test_a_paste_past_the_limit_is_refused_and_kept(client, settings):
    settings.FAULTBOOK_MAX_LOG_BYTES = 100
    status, sentence, kept = refusal(client.post("/", {"log": LOG}))
    assert (status, kept) == (413, LOG)
    assert "limit of 100 B" in sentence


def test_the_limit_counts_a_paste_and_its_files_together(client, settings):
    settings.FAULTBOOK_MAX_LOG_BYTES = len(LOG) + 10
    assert upload(client, ("run.log", LOG.encode()), log=LOG).status_code == 413


def test_the_browsers_line_breaks_do_not_count_against_the_limit(client, settings, widget):
    settings.FAULTBOOK_MAX_LOG_BYTES = len(LOG)
    assert client.post("/", {"log": LOG.replace("\n", "\r\n")}).status_code == 200


def test_a_body_far_past_the_limit_is_refused_unread(client):
    response = client.post("/", {"log": LOG}, CONTENT_LENGTH=str(2**33))
    assert refusal(response)[0] == 413
    assert "32 MiB" in refusal(response)[1]


def test_a_paste_past_djangos_default_limit_is_answered(client, widget):
    body = urlencode({"log": ("训练" * 50 + "\n") * 4000 + LOG})
    assert len(body) > 3 * 2**20
    response = client.post("/", body, content_type="application/x-www-form-urlencoded")
    assert page_of(response).select("#case-libwidget-missing")


def test_more_files_than_djangos_default_are_read(client, widget):
    files = [(f"rank{rank}.log", LOG.encode()) for rank in range(128)]
    assert page_of(upload(client, *files)).select("#case-libwidget-missing")


def test_too_many_files_are_refused_with_the_cause(client):
    response = upload(client, *[(f"{rank}.log", b"x") for rank in range(4097)])
    assert response.status_code == 400
    assert "files" in page_of(response).select_one("#box-error, .slip .lede").text


def test_the_box_needs_no_cookie(client, widget):
    client.handler.enforce_csrf_checks = True
    assert client.post("/", {"log": LOG}).status_code == 200


def test_each_example_finds_its_shipped_case(client, ship):
    assert not page_of(client.get("/")).select("a[href^='?example']")
    slugs = {slug for _label, slug in SAMPLES.values()}
    ship(*slugs)
    links = page_of(client.get("/")).select("a[href^='?example']")
    found = [page_of(client.get(f"/{link['href']}")).select_one(".finding.sure") for link in links]
    assert {each["id"].removeprefix("case-") for each in found} == slugs
