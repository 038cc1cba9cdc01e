import subprocess
import sys

import jsonschema_rs
import pytest
from django.core.management import call_command
from django.urls import get_resolver

from benchmarks.node import Node
from kb.api import openapi
from tests.api.samples import CASE, LOG, UNKNOWN

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance"
)
# Platforms call the first two, and the others are the description itself.
UNDESCRIBED = {"slack", "mattermost", "schema", "docs"}


def test_the_document_is_valid_and_is_made_without_a_warning(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")

    assert "/api/v1/match/" in (tmp_path / "schema.yaml").read_text()


def test_every_route_is_described_and_every_body_has_an_example(api):
    routes = get_resolver("kb.api.urls").url_patterns
    paths = api.read("schema/").json()["paths"]

    assert len(paths) == len({each.name for each in routes if each.name} - UNDESCRIBED)
    for operations in paths.values():
        for body in filter(None, (each.get("requestBody") for each in operations.values())):
            assert next(iter(body["content"].values()))["examples"]


def test_an_answer_and_the_example_have_the_described_fields_and_no_other(api, case):
    components = api.read("schema/").json()["components"]
    for shape in components["schemas"].values():
        shape["additionalProperties"] = "properties" not in shape
        for field in shape.get("properties", {}).values():
            if field.get("nullable") and "type" in field:
                field["type"] = [field["type"], "null"]
    validator = jsonschema_rs.Draft4Validator(
        {"allOf": [{"$ref": "#/components/schemas/Answer"}], "components": components}
    )
    answer = api.match(f"torch_npu 2.1.0\n{UNKNOWN}\n{LOG}").json()

    assert all(answer[name] for name in ("matches", "hints"))
    for each in (answer, openapi.ANSWER):
        assert [error.message for error in validator.iter_errors(each)] == []


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    node = Node(tmp_path_factory.mktemp("portal"))
    node.key = node.run("api_key", "create", "tests", "--scope", "write").strip()
    with node.serving("serve", "--no-catalogue", "--workers", 1):
        node.request(
            "POST", "/api/v1/cases/", json=CASE, headers={"Authorization": f"Bearer {node.key}"}
        ).raise_for_status()
        yield node


@pytest.mark.processes
def test_the_docs_page_tries_a_match_with_nothing_from_another_host(portal, browser):
    page = browser.new_page()
    complaints, addresses = [], []
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.on("request", lambda request: addresses.append(request.url))

    page.goto(f"{portal.address}/api/v1/docs/")
    page.click("#operations-match-match .opblock-summary-control")
    for media_type in ("application/json", "text/plain", "multipart/form-data"):
        page.select_option(".body-param-content-type select", media_type)
        with page.expect_response("**/api/v1/match/") as answered:
            page.click("button.execute")
        assert answered.value.request.headers["content-type"].startswith(media_type)
        assert "libhccl.so" in answered.value.json()["signature"]["errors"][0]["text"]

    assert complaints == []
    assert all(each.startswith((portal.address, "data:", "blob:")) for each in addresses)
    page.close()


@pytest.mark.processes
def test_schemathesis_finds_no_server_error_and_no_departure_from_the_schema(portal, tmp_path):
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{portal.address}/api/v1/schema/"]
    options = {
        "--checks": CHECKS,
        "--header": f"Authorization: Bearer {portal.key}",
        "--max-examples": "15",
        "--phases": "examples,fuzzing",
        "--seed": "1",
        "--generation-database": "none",
    }

    run = subprocess.run(
        [*command, *(part for option in options.items() for part in option)],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )

    assert run.returncode == 0, run.stdout + run.stderr
    assert "Traceback" not in portal.log.read_text()
