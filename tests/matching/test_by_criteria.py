from unicodedata import normalize

import pytest

from kb.intake import LogFile
from kb.matching import match_log
from kb.models import Case
from kb.records import CaseRecord, apply_record, create_cases
from tests.damage import DAMAGE

LOG = """\
INFO 03-02 10:11:12 [loader.py:4] loading shards of a rather long-named model from the local disk cache
[ERROR] RUNTIME(77,python):2026-03-02-10:11:12.300.400 [api.cc:23]77 rtWidgetOpen:ErrCode=207000, desc=[driver error:feature not support], drvErr=87
RuntimeError: Engine core initialization failed. See root cause above."""


def sure_slugs(log, **options):
    return [m.case.slug for m in match_log(log, **options).matches if m.confidence == "sure"]


@pytest.mark.parametrize(
    ("signature", "holds"),
    [
        ({"all": ["rtWidgetOpen:ErrCode=207000"]}, True),
        ({"all": ["RTWIDGETOPEN errcode 207000"]}, True),
        ({"all": ["rtWidgetOpen * feature not support"]}, True),
        ({"all": ["rt*Open:ErrCode"]}, True),
        ({"all": ["*WidgetOp*"]}, True),
        ({"all": ["feature not support", "local disk cache"]}, True),
        ({"all": ["local disk cache"]}, True),
        ({"any": ["no such phrase", "drvErr=87"]}, True),
        (
            {"all": ["[ERROR] RUNTIME(1,x):2025-01-01-00:00:00.1 [b.cc:9]1 rtWidgetOpen:ErrCode"]},
            True,
        ),
        ({"all": ["drvErr=8"]}, False),
        ({"all": ["WidgetOpen"]}, False),
        ({"all": ["rtWidgetOpen:ErrCode=207001"]}, False),
        ({"all": ["feature not support * rtWidgetOpen"]}, False),
        ({"all": ["disk cache * rtWidgetOpen"]}, False),
        ({"all": ["rtWidgetOpen.+ErrCode=[0-9]+"]}, False),
        ({"all": ["rtWidgetOpen", "no such phrase"]}, False),
        ({"all": ["rtWidgetOpen"], "any": ["no such phrase", "nor this"]}, False),
        ({"all": ["rtWidgetOpen"], "none": ["drvErr=87"]}, False),
        ({"all": ["Engine core initialization failed"]}, False),
    ],
)
def test_a_signature_holds_or_not(make_case, signature, holds):
    make_case(slug="widget", signature=signature)

    assert sure_slugs(LOG) == (["widget"] if holds else [])


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_signature_survives_damage(make_case, damage):
    make_case(slug="widget", signature={"all": ["rtWidgetOpen * driver error:feature not support"]})

    assert sure_slugs(DAMAGE[damage](LOG)) == ["widget"]


def test_chinese_is_matched_without_spaces(make_case):
    make_case(slug="weights", signature={"all": ["权重文件*校验失败", "atb_llm.models"]})

    assert sure_slugs("错误：权重文件model.bin校验失败；请确认atb_llm.models路径") == ["weights"]


def test_source_that_only_lists_a_message_does_not_count(make_case):
    make_case(signature={"all": ["No implementation for function"]})
    log = "     55         f\"No implementation for function: {name}\"\nKeyError: 'gather'"

    assert match_log(log).verdict == "none"


def test_source_in_a_traceback_does_not_count_beside_another_error(make_case):
    make_case(signature={"all": ["the widget is locked"]})
    log = """\
  File "/srv/a.py", line 3, in load
    assert is_free(widget), "the widget is locked"
NameError: name 'is_free' is not defined"""

    assert match_log(log).verdict != "match"


def test_a_possible_case_says_what_the_log_lacks(make_case):
    make_case(signature={"all": ["rtWidgetOpen:ErrCode=207000", "vNPU"]})

    (match,) = match_log(LOG).matches

    assert (match.confidence, match.missing) == ("possible", ("vNPU",))


@pytest.mark.parametrize(
    "log",
    [
        "(Worker pid=7) ERROR 03-02 10:11:12 [gear_executor_v2.py:96] AssertionError",
        '  File "/srv/gear_executor_v2.py", line 3, in load\nKeyError: 7',
    ],
)
def test_a_phrase_that_only_tells_the_place_suggests_no_case(make_case, log):
    make_case(signature={"all": ["axle is bent"], "any": ["gear_executor_v2.py"]})

    assert match_log(log).verdict == "none"
    assert match_log(f"{log}\nValueError: axle is bent").verdict == "match"


def test_a_faint_likeness_is_not_shown_against_the_signature(make_case):
    example = "ValueError: the gear train cannot engage the upper sprocket under heavy load"
    log = "ValueError: the gear train cannot engage the clutch"
    case = make_case("The gearbox jams", logs=[example])
    assert match_log(log).verdict == "possible"

    case.signature = {"all": ["cannot engage the upper sprocket"]}
    case.save()

    assert match_log(log).verdict == "none"


def test_a_log_like_the_examples_is_not_sure_against_the_signature(make_case):
    make_case("rtWidgetOpen fails", signature={"all": ["on a virtual device"]}, logs=[LOG])

    assert match_log(LOG).verdict == "possible"


def test_a_written_signature_wins_over_a_derived_one(make_case):
    make_case("rtWidgetOpen fails with feature not support", slug="derived", logs=[LOG])
    make_case(slug="written", signature={"all": ["rtWidgetOpen"]})

    assert sure_slugs(LOG) == ["written"]


def test_a_broad_case_yields_to_a_specific_one_and_answers_the_rest(make_case):
    line = "EZ1001: self not implemented for {}, should be in dtype support list [DT_FLOAT]."
    broad = {"all": ["not implemented for * should be in dtype support list"]}
    make_case(slug="any-type", signature=broad, logs=[line.format("DT_INT8")])
    make_case(slug="double", signature={"all": ["for DT_DOUBLE"]}, logs=[line.format("DT_DOUBLE")])

    assert sure_slugs(line.format("DT_DOUBLE")) == ["double"]
    assert sure_slugs(line.format("DT_BOOL")) == ["any-type"]


def test_every_signature_is_found_among_hundreds_that_share_its_words(db):
    phrases = {f"n{n}": f"the widget failed at stage {n} of loading" for n in range(300)}
    records = ({"title": slug, "signature": {"all": [text]}} for slug, text in phrases.items())
    create_cases([apply_record(Case(), CaseRecord().run_validation(each)) for each in records])

    for slug in ("n0", "n150", "n299"):
        assert sure_slugs(f"ERROR: {phrases[slug]}") == [slug]


def test_a_signature_holds_over_one_file(make_case):
    make_case(slug="pair", signature={"all": ["widget is locked", "gadget is stale"]})
    one, other = "OSError: widget is locked", "OSError: gadget is stale"

    assert sure_slugs([LogFile(one, "a"), LogFile(other, "b")]) == []
    assert sure_slugs([LogFile("fine", "a"), LogFile(f"{other}\n{one}", "b")]) == ["pair"]


def test_a_bare_assertion_is_told_by_the_statement_of_its_frame(make_case):
    make_case("A request is gone", signature={"all": ["assert req_id in self.requests"]})
    frame = '  File "scheduler.py", line 9, in update\n    assert req_id in self.requests\n'

    assert match_log(frame + "AssertionError").verdict == "match"
    assert match_log("assert req_id in self.requests\nOSError: disk on fire").verdict == "none"


@pytest.mark.parametrize(
    ("phrase", "module", "verdict"),
    [
        ("No module named 'widgets'", "'widgets'.", "match"),
        ("No module named 'widgets'", "widgets", "match"),
        ("No module named 'widgets'", "'widgets.blue'", "none"),
        ("No module named widgets", "'widgets.blue'", "match"),
        ("No module named 'widgets.*'", "'widgets.blue'", "match"),
    ],
)
def test_a_quoted_name_is_the_whole_name(make_case, phrase, module, verdict):
    make_case(signature={"all": [phrase]})

    assert match_log(f"ModuleNotFoundError: No module named {module}").verdict == verdict


@pytest.mark.parametrize(("typed", "printed"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_accents_match_however_they_are_composed(make_case, typed, printed):
    make_case(signature={"all": [normalize(typed, "périphérique occupé")]})

    assert match_log(normalize(printed, "OSError: périphérique occupé")).verdict == "match"
