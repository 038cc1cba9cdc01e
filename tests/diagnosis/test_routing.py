import pytest

from kb.diagnosis import Question, diagnose
from kb.models import DailyUsage

pytestmark = pytest.mark.django_db

KINDS = {
    "log": [
        "mysql login failed password=x host 10.20.30.41",
        "see 10.20.30.41",
        "Segmentation fault (core dumped)",
        "Bus error",
        "Killed",
        "bash: npu-smi: command not found",
        "cat: /data/a.bin: No such file or directory",
        "KeyError: 132",
        "step 1\nstep 2",
    ],
    "code": ["ei0006", "drvErr=87", "what does 507035 mean?"],
    "words": [
        "out of memory",
        "HCCL timeout",
        "mindie doesn't start",
        "安装失败",
        "Why does my job fail?",
        "how do I load\nthe toolkit?",
    ],
}


@pytest.mark.parametrize(
    ("text", "kind"), [(text, kind) for kind, texts in KINDS.items() for text in texts]
)
def test_the_box_and_the_bots_take_text_alike_and_count_only_logs(client, text, kind):
    assert diagnose(Question(text), route=True).kind == kind
    address = client.post("/", {"log": text}).get("Location", "")
    assert address.startswith({"log": "", "code": "/codes/", "words": "/search/"}[kind])
    assert bool(address) is (kind != "log")
    reply = client.post("/api/v1/lookup/", {"text": text}, content_type="application/json")
    assert reply.json()["kind"] == kind
    assert sum(each.total for each in DailyUsage.objects.all()) == 2 * (kind == "log")
