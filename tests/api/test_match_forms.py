import gzip
import io
import json
import zipfile
from urllib.parse import urlencode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.api.samples import ERROR, LOG

MATCH = "/api/v1/match/"
FORM = "application/x-www-form-urlencoded"


def raw(api, body, content_type, query=""):
    return api.generic("POST", MATCH + query, body, content_type)


def upload(data, name="job.log"):
    return SimpleUploadedFile(name, data)


FORMS = {
    "json": lambda api, log: api.match(log),
    "json with a mark": lambda api, log: raw(
        api, json.dumps({"log": log}).encode("utf-8-sig"), "application/json"
    ),
    "text": lambda api, log: raw(api, log.encode(), "text/plain"),
    "curl --data-binary": lambda api, log: raw(api, log.encode(), FORM),
    "curl -d with JSON": lambda api, log: raw(api, json.dumps({"log": log}), FORM),
    "curl --data-urlencode": lambda api, log: raw(api, urlencode({"log": log}), FORM),
    "curl -T": lambda api, log: raw(api, log.encode(), ""),
    "gzip": lambda api, log: raw(api, gzip.compress(log.encode()), "application/gzip"),
    "upload": lambda api, log: api.post(MATCH, {"file": upload(log.encode())}),
    "form field": lambda api, log: api.post(MATCH, {"log": log}),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_sending_a_log_gives_the_same_answer(api, case, form):
    answer = FORMS[form](api, LOG).json()

    assert answer["matches"][0]["evidence"] == [{"line": 6, "text": ERROR}]
    assert answer == api.match(LOG).json()


@pytest.mark.parametrize("form", FORMS)
def test_the_limit_is_on_the_log_itself_however_it_is_sent(api, settings, form):
    settings.FAULTBOOK_MAX_LOG_BYTES = 3000
    log = '错"\n' * 600

    assert FORMS[form](api, log).status_code == 200
    refused = FORMS[form](api, log + "x")
    assert refused.status_code == 413
    assert "larger than the limit of 3000 B" in refused.json()["detail"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_a_body_or_an_upload_may_be_saved_as_windows_saves_it(api, make_case, encoding):
    log = "RuntimeError: 设备初始化失败，驱动未加载"
    make_case(signature={"all": ["设备初始化失败"]}, logs=[log])
    data = log.encode(encoding)

    for response in (raw(api, data, "text/plain"), api.post(MATCH, {"file": upload(data)})):
        assert response.json()["verdict"] == "match"
        assert response.json() == api.match(log).json()


def test_a_body_in_utf_16_needs_no_mark(api, case):
    response = raw(api, LOG.encode("utf-16-le"), "text/plain; charset=UTF-16LE")

    assert response.json() == api.match(LOG).json()


@pytest.mark.parametrize(
    "log",
    [
        f"log=on&level=3 100%\n{ERROR}",
        f"limit=3 {ERROR}",
        json.dumps({"log": "starting\n", "stream": "stdout", "time": "2026"}, separators=(",", ":"))
        + "\n"
        + json.dumps({"log": ERROR, "stream": "stderr", "time": "2026"}, separators=(",", ":")),
    ],
)
def test_a_bare_log_that_begins_like_a_form_or_like_json_is_still_a_log(api, case, log):
    assert raw(api, log.encode(), FORM).json()["verdict"] == "match"


def test_with_several_files_the_answer_names_the_file(api, case):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("rank1/job.log", LOG)
    files = [upload(b"all is well\n", "rank0.log"), upload(archive.getvalue(), "logs.zip")]

    answer = api.post(MATCH, {"file": files}).json()

    assert answer["matches"][0]["evidence"][0]["file"] == "rank1/job.log"
    assert answer["environment_sources"][0]["file"] == "rank1/job.log"


def test_versions_may_be_stated_beside_a_bare_log_or_an_upload(api, case):
    stated = [
        raw(api, LOG.encode(), "text/plain", "?environment=cann=8.1.RC1,python=3.10"),
        api.post(MATCH, {"file": upload(LOG.encode()), "environment": '{"cann": "8.1.RC1"}'}),
        api.post(MATCH, {"file": upload(LOG.encode()), "environment": "cann = 8.1.RC1"}),
    ]

    assert [each.json()["matches"][0]["applies"] for each in stated] == ["no"] * 3


@pytest.mark.parametrize(
    ("body", "code", "words"),
    [
        ("", "bad_log", "empty"),
        ("{}", "bad_log", "empty"),
        ('{"log": " \\n"}', "bad_log", "empty"),
        ('{"log": "a', "parse_error", "not valid JSON"),
        ("[" * 100_000, "parse_error", "not valid JSON"),
        ('["a"]', "parse_error", "must be an object"),
        ('{"log": ["a"]}', "invalid", "log: Expected the log as one string"),
        ('{"text": "a"}', "invalid", "text: Unknown field"),
        ('{"\\ud800": "a"}', "invalid", "Unknown field"),
        ('{"log": "a", "limit": 0}', "invalid", "limit: Expected a whole number"),
        ('{"log": "a", "limit": true}', "invalid", "limit: Expected a whole number"),
        ('{"log": "a", "environment": [1]}', "invalid", "environment: Expected up to 50"),
        ('{"log": "a", "environment": {"python": 3.10}}', "invalid", "python: Write the version"),
        ('{"log": "a", "environment": {"cann": "\\ud800"}}', "invalid", "cann: A version is"),
    ],
    ids=lambda value: value[:50],
)
def test_bad_json_is_refused_with_its_cause(api, body, code, words):
    response = raw(api, body, "application/json")

    assert (response.status_code, response.json()["code"]) == (400, code)
    assert words in response.json()["detail"]


def test_a_binary_file_is_refused_by_name(api):
    response = api.post(MATCH, {"file": upload(bytes(range(256)) * 9, "model.bin")})

    assert response.status_code == 400
    assert response.json()["detail"] == "model.bin is a binary file, not a text log."


def test_an_address_without_its_final_slash_redirects_and_keeps_the_method(api):
    response = api.post("/api/v1/match?format=text", {"log": LOG})

    assert (response.status_code, response["Location"]) == (308, f"{MATCH}?format=text")


@pytest.mark.parametrize(
    ("method", "path", "status", "code"),
    [("get", "nothing/", 404, "not_found"), ("get", "match/", 405, "method_not_allowed")],
)
def test_wrong_routes_and_methods_have_the_one_error_shape(api, method, path, status, code):
    response = getattr(api, method)(f"/api/v1/{path}")

    assert (response.status_code, response.json()["code"]) == (status, code)
    assert response.json().keys() == {"code", "detail", "fields"}


@pytest.mark.parametrize("charset", ["utf-16", "gbk"])
def test_the_bodys_charset_does_not_garble_the_query(api, case, charset):
    content_type = f"text/plain; charset={charset}"

    response = raw(api, LOG.encode(charset), content_type, "?environment=cann=8.1.RC1&lang=zh")

    entry = response.json()["matches"][0]
    assert (entry["applies"], entry["language"]) == ("no", "zh-hans")


def test_what_django_itself_refuses_has_the_one_error_shape_too(api):
    answers = [
        api.read("cases/", HTTP_HOST="elsewhere.example"),
        api.read("cases/?" + "a=1&" * 20_000),
        api.post(MATCH, {"file": [upload(b"x") for _ in range(10_001)]}),
        api.send("post", "match/", {}, HTTP_ACCEPT="text/plain; a*=unknown''%ff"),
    ]

    codes = [each.json()["code"] for each in answers]
    assert codes == ["bad_host", "parse_error", "parse_error", "bad_log"]
