import re

import markdown
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kb.chat.lookup import MIN_BYTES, look_up
from tests.api.samples import CASE, ERROR

FORMATS = pytest.mark.parametrize("format", ["text", "markdown", "slack"])
CALLS = re.compile(r"@(all|here|channel|everyone|_all|所有人|alice)|<[!@#]|</?at\b", re.IGNORECASE)
HOSTILE = [
    *("@all", "@here", "@所有人", "@_all", "@alice", "<!channel>", "<@U024BE7LH>", "<#C1>"),
    *('<at user_id="all">', "</at>", "<b>", "<img src=x onerror=alert(1)>", "<http://a.example|b>"),
    *("```", "`", "**", "[click](http://a.example)", "![](http://a.example)", "&lt;!here&gt;"),
    *("\r", "\u2028", "\x1b[2J", "\u202e", "<", ">", "@", "all", " "),
]
GUIDE = "https://docs.example.org/guide/install?arch=aarch64"
COMMAND = "pip uninstall -y example && pip install example==2.1.0"
FIX = (
    f"1. 先阅读[安装指南]({GUIDE})，**不要跳过**，再看 [[libexample-missing]]。\n"
    f"2. 运行 `npu-smi info` 检查 <your index>：\n\n   ```bash\n   {COMMAND}\n   ```\n\n"
    f"3. 详见 {GUIDE}。然后重启任务。"
)


@FORMATS
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(pieces=st.lists(st.sampled_from(HOSTILE), min_size=1, max_size=8))
def test_a_log_can_mention_nobody_and_mark_up_nothing(case, format, pieces):
    reply = look_up(f"{ERROR} {''.join(pieces)} end", format=format, language="en").reply

    assert "libexample.so: cannot open" in reply
    assert not CALLS.search(reply)
    assert "](" not in reply
    assert reply.replace("\n", "").isprintable()
    assert reply.count("`") == (0 if format == "text" else 12)
    if format == "markdown":
        page = markdown.markdown(reply, extensions=["fenced_code"])
        assert set(re.findall(r"<(\w+)", page)) == {"p", "strong", "pre", "code"}


@FORMATS
def test_a_case_cannot_call_a_channel_either(make_case, format):
    calls = "@all <!channel> <at id=all> @所有人"
    resolution = f"{calls} @alice `{calls}` [{calls}](https://example.org/@all)\n```\n{calls}\n```"
    make_case(**CASE | {"title": calls, "resolution": resolution})

    reply = look_up(ERROR, format=format).reply

    assert reply.count("＠all") == 6
    assert not CALLS.search(reply)


@pytest.mark.parametrize(
    "leak",
    [
        "password=hunter2hunter2",
        "token hf_hunter2hunter2hunter2hunter2",
        "https://user:hunter2hunter2@example.org/simple",
        "Authorization: Bearer hunter2hunter2",
    ],
)
def test_secrets_are_not_echoed_wherever_the_quote_is_cut(db, leak):
    for padding in range(0, 520, 13):
        reply = look_up(f"RuntimeError: login was refused {'ab ' * (padding // 3)}{leak}").reply

        assert "login was refused" in reply
        assert "hunt" not in reply


@FORMATS
def test_at_any_size_nothing_is_cut_inside_a_link_a_command_or_a_fence(make_case, format):
    make_case(
        **CASE | {"translations": {"zh-hans": {"title": "找不到 libexample.so", "resolution": FIX}}}
    )
    link = "http://127.0.0.1:8000/cases/libexample-missing/"
    whole = look_up(ERROR, format=format, language="zh-hans").reply
    command = COMMAND.replace("&", "&amp;") if format == "slack" else COMMAND

    for size in range(MIN_BYTES, len(whole.encode()) + 7, 7):
        reply = look_up(ERROR, format=format, max_bytes=size, language="zh-hans").reply

        assert 0 < len(reply.encode()) <= size
        assert set(re.findall(r"https?://[\w./:?=-]+", reply, re.ASCII)) <= {link, GUIDE}
        assert len(re.findall("^```$", reply, re.MULTILINE)) == reply.count("```")
        assert reply.count("```") % 2 == reply.count("`") % 2 == reply.count("*") % 2 == 0
        assert ("pip uninstall" in reply) == (command in reply)
        assert size < 100 or link in reply
    assert reply == whole
    assert command in whole


def test_no_fix_is_quoted_without_the_warning_that_it_is_for_other_versions(case):
    for size in range(MIN_BYTES, 500, 5):
        reply = look_up(f"CANN version: 7.0.0\n{ERROR}", max_bytes=size).reply

        assert "Load" not in reply or "Not for your versions" in reply
    assert "Load" in reply
