import io
import json

import pytest
from bs4 import BeautifulSoup
from django.core.management import CommandError, call_command


@pytest.fixture(autouse=True)
def cases(make_case):
    make_case("Mended", fixed_in={"vllm": ["0.10.0"]})
    make_case("Mended on an A2", affects={"chip_family": "a2"}, fixed_in={"vllm": ["0.10.0"]})
    make_case("Mended long ago", fixed_in={"vllm": ["0.8.0"]})
    make_case("Came and went", affects={"vllm": ">=0.10.0"}, fixed_in={"vllm": ["0.10.2"]})
    make_case("Brought <b>in</b>", affects={"vllm": ">=0.11.0"})
    make_case("Only noise", kind="harmless", affects={"vllm": ">=0.11.0"})
    make_case("Unpublished", state="draft", affects={"vllm": ">=0.11.0"})
    make_case("Timeless")


def upgrade(arguments):
    call_command("upgrade", *arguments.split(), "--lang=en", stdout=(printed := io.StringIO()))
    return printed.getvalue()


def test_the_command_lists_what_goes_what_comes_and_what_does_not_fit():
    data = json.loads(upgrade("--from vllm=0.9.1 vllm-ascend=0.9.1 --to vllm==0.11.0 --json"))
    fixed = [(each["title"], each["is_certain"]) for each in data["fixed"]]
    assert fixed == [("Mended", True), ("Mended on an A2", False)]
    assert [each["title"] for each in data["new"]] == ["Brought <b>in</b>"]
    assert "0.11.0" in data["hints"][0]["text"]


def test_another_chip_rules_a_case_out():
    printed = upgrade("--from vllm=0.9.1 chip=310P3 --to vllm=0.11.0")
    assert "Fixed in vLLM 0.10.0" in printed
    assert "on an A2" not in printed


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        ("--from vlm=0.9.1 --to vlm=0.11.0", "component “vlm”"),
        ("--from vllm=0.9.1 --to vllm=latest", "is not a version"),
        ("--from torch=2.1.0 --to vllm=0.11.0", "vLLM that you have now"),
        ("--from vllm --to vllm=0.11.0", "Write versions as in"),
    ],
)
def test_a_slip_is_named(arguments, sentence):
    with pytest.raises(CommandError, match=sentence):
        upgrade(arguments)


def test_the_page_reads_a_paste_and_keeps_only_its_versions(client):
    paste = "Package  Version\r\nsecret-tool  1.0\r\nvllm  0.9.1+empty\r\n"
    sent = client.post("/upgrade/", {"from": paste, "to": "vLLM = 0.11.0"})
    assert sent.url == "/upgrade/?from=vllm%3D0.9.1&to=vllm%3D0.11.0#answer"
    page = BeautifulSoup(client.get(sent.url).content, "html.parser")
    titles = [each.text for each in page.select(".case-links a")]
    assert titles == ["Brought <b>in</b>", "Mended", "Mended on an A2"]


def test_the_page_keeps_what_it_refuses(client):
    refused = client.post("/upgrade/", {"from": "vllm=0.9.1", "to": "the newest"})
    assert refused.status_code == 400
    assert "the newest</textarea>" in refused.text
