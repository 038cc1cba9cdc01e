import pytest

from tests.api.samples import CASE, ERROR, LOG, UNKNOWN

URL = "http://testserver/cases/libexample-missing/"


@pytest.fixture
def ask(api, case):
    return lambda text, query="", **fields: api.send(
        "post", f"lookup/{query}", {"text": text, **fields}
    ).json()


def test_a_known_log_gets_verdict_cause_line_fix_and_link(ask):
    assert ask(LOG) == {
        "verdict": "match",
        "kind": "log",
        "reply": f"Known case: {CASE['title']}\n"
        f"    {ERROR}\n"
        "Fits your versions: affects CANN >=8.0.RC1,<8.1.RC1; you have 8.0.RC2\n"
        "Suggested fix\n"
        "Load it first:\n"
        "    source /opt/example/set_env.sh\n"
        f"{URL}",
    }


def test_each_format_has_its_own_marks(ask):
    markdown, slack = (ask(LOG, format=name)["reply"] for name in ("markdown", "slack"))

    assert markdown.startswith(f"**Known case: {CASE['title']}**\n\n```\n{ERROR}\n```\n\n")
    assert slack.startswith(f"*Known case: {CASE['title']}*\n```\n{ERROR}\n```\n")
    assert "&gt;=8.0.RC1,&lt;8.1.RC1" in slack
    assert slack.endswith(f"<{URL}>")


@pytest.mark.parametrize(
    "wrapping",
    [
        "@faultbook {}",
        "<@U024BE7LH> ```{}```",
        '<at user_id="ou_1">Faultbook</at> {}',
        "@故障助手\u2005```text\n{}\n```",
        "/faultbook `{}`",
        "{} @faultbook ",
    ],
)
@pytest.mark.parametrize("text", [ERROR, "507035", "libexample toolkit"])
def test_mentions_and_fences_make_no_difference(ask, wrapping, text):
    assert ask(wrapping.format(text)) == ask(text)


@pytest.mark.parametrize(
    ("text", "query", "title"),
    [
        (f"这个报错怎么解决？\n{ERROR}", "", "找不到"),
        (f"```\n{ERROR}\n```\n求助", "", "找不到"),
        (f"why does this fail?\n```\n{LOG}\n```", "", "import torch_npu fails"),
        (f"loading /data/模型/a\n{ERROR}", "", "import torch_npu fails"),
        (ERROR, "?lang=zh", "找不到"),
        (f"求助\n{ERROR}", "?lang=en", "import torch_npu fails"),
    ],
)
def test_the_reply_is_in_the_askers_language(ask, text, query, title):
    assert title in ask(text, query)["reply"].partition("\n")[0]


@pytest.mark.parametrize("text", ["507035", "what does 507035 mean?", "507035是什么意思"])
def test_a_code_is_explained_and_its_cases_are_never_sure(ask, make_case, text):
    make_case("Overheating", logs=[UNKNOWN])

    found = ask(text)

    assert (found["kind"], found["verdict"]) == ("code", "possible")
    assert found["reply"].startswith("507035 ACL_ERROR_RT_VECTOR_CORE_EXCEPTION")
    assert "http://testserver/cases/overheating/" in found["reply"]


@pytest.mark.parametrize(
    "text",
    ["toolkit environment", "how do I load\nthe toolkit environment?", "请问怎么加载环境变量"],
)
def test_words_find_cases_but_are_never_sure(ask, text):
    found = ask(text)

    assert (found["kind"], found["verdict"]) == ("words", "possible")
    assert URL in found["reply"]


@pytest.mark.parametrize("text", ["zeppelin", "how do I feed the zeppelin?", "@faultbook", "help"])
def test_without_a_case_the_reply_says_what_to_send(ask, text):
    found = ask(text)

    assert found["verdict"] == "none"
    assert "log" in found["reply"]


def test_an_unknown_log_gets_its_cause_line_and_no_fix(ask):
    found = ask(UNKNOWN)

    assert found["verdict"] == "none"
    assert found["reply"].startswith(f"No known case fits this log.\n    {UNKNOWN}\n507035 ")


def test_a_possible_case_is_called_so_and_its_fix_is_not_quoted(ask, make_case):
    phrases = ["flux capacitor overheated during warm-up", "coolant pump reported zero pressure"]
    make_case(
        resolution="Refill the coolant.",
        signature={"all": phrases},
        logs=[f"{phrases[1]}\n{UNKNOWN}"],
    )

    found = ask(UNKNOWN)

    assert found["verdict"] == "possible"
    assert found["reply"].startswith("Possible case, not certain: ")
    assert "Refill" not in found["reply"]


@pytest.mark.parametrize(
    ("fields", "field"),
    [({"format": "html"}, "format"), ({"max_bytes": 3}, "max_bytes"), ({"log": "x"}, "log")],
)
def test_a_bad_field_is_named(ask, fields, field):
    assert list(ask(LOG, **fields)["fields"]) == [field]


def test_the_size_limit_is_that_of_every_route(ask, settings):
    settings.FAULTBOOK_MAX_LOG_BYTES = 100

    assert ask("x" * 101)["code"] == "too_large"
