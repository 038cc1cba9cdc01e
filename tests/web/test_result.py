import pytest

from tests.web.logs import CAUSE, HARMLESS, LOG, SECRET, UNKNOWN, fields_of, page_of, text_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def gizmo(make_case):
    signature = {"all": ["gizmo cache is cold"]}
    return make_case("The gizmo cache is cold", kind="harmless", signature=signature)


def correct(client, page, **changes):
    return client.post("/result/", fields_of(page.select_one(".version-fields")) | changes)


def test_a_match_gives_the_verdict_the_fix_its_standing_and_its_fit(paste, widget):
    page = paste(LOG)
    assert text_of(page.h1) == "This is a known failure."
    assert text_of(page.select_one(".finding li pre")) == "source set_env.sh"
    assert [text_of(each) for each in page.select(".trust dt")] == [
        "Confirmed fix",
        "Fits your versions",
    ]
    assert "you have 8.0.RC2" in page.select_one(".trust").text


def test_evidence_is_linked_both_ways(paste, widget):
    page = paste(LOG)
    line = page.select_one(page.select_one(".finding .quote")["href"])
    assert line.select_one(".number").text == "6"
    assert line.mark.text == "libwidget.so: cannot open shared object file"
    assert "finding" in page.select_one(line.a["href"])["class"]


def test_two_failures_are_numbered(paste, widget, make_case):
    make_case("No disk", signature={"all": ["No space left on device"]})
    page = paste(LOG + "OSError: [Errno 28] No space left on device")
    assert text_of(page.h1) == "This log has 2 known cases."
    assert [each.text for each in page.select(".ordinal")] == ["1", "2"]


def test_a_harmless_line_beside_a_failure_says_so(paste, widget, gizmo):
    page = paste(f"{HARMLESS}\n{LOG}")
    assert gizmo.title in page.select_one(".notices").text
    assert page.select_one("#L1 .labels strong").text == "Harmless"


def test_a_harmless_line_alone_is_the_verdict(paste, gizmo):
    page = paste(f"starting\n{HARMLESS}")
    assert text_of(page.h1) == "This message is harmless."
    assert not page.select(".line.cause")


def test_a_possible_case_says_what_the_log_lacks(paste, make_case):
    phrases = ["libwidget.so: cannot open shared object file", "running inside a sandbox"]
    make_case("Sandboxed", signature={"all": phrases}, logs=[f"running inside a sandbox\n{CAUSE}"])
    page = paste(LOG)
    assert text_of(page.h1) == "No case fits for certain."
    assert [each.text for each in page.select(".missing code")] == [phrases[1]]


def test_no_case_is_not_a_dead_end(paste, make_case):
    near = make_case("The flux dispatcher is slow")
    page = paste(UNKNOWN)
    assert text_of(page.h1) == "No known case fits this log."
    assert "flux dispatcher overflowed" in page.select_one(".quote").text
    assert page.select_one(".codes a")["href"] == "/codes/507011/"
    assert page.select_one(".case-links a")["href"] == near.get_absolute_url()
    advice = page.select_one(".findings .prose").text
    assert all(each in advice for each in ("ASCEND_LAUNCH_BLOCKING=1", "plog", "version.info"))


def test_a_log_from_elsewhere_gets_no_ascend_advice(paste):
    advice = paste("ValueError: cannot scan the input\nexit").select_one(".findings .prose").text
    assert "plog" not in advice
    assert "whole output" in advice


def test_the_bug_report_has_the_versions_and_no_secret(paste):
    report = paste(UNKNOWN + "```\n").select_one("#report").text
    assert "- Firmware: 7.1.0.5.220" in report
    assert "````text\nfirmware" in report
    assert not [each for each in (SECRET, "10.20.30.40", "alice") if each in report]


def test_an_unlisted_combination_gets_a_hint(paste):
    hint = paste(f"torch 2.1.0\ntorch_npu 2.3.1\n{CAUSE}").select_one(".versions .alert")
    assert "torch_npu 2.3.1 with PyTorch 2.3.1; you have 2.1.0" in hint.text


def test_a_corrected_version_changes_the_fit(client, paste, widget):
    page = page_of(correct(client, paste(LOG), **{"version.cann": "8.2.RC1"}))
    assert page.select(".applies-no")
    assert [text_of(each) for each in page.select(".versions dd")] == [
        "8.2.RC1 corrected",
        "2.1.0 line 1",
    ]
    assert page_of(client.post("/result/", fields_of(page.select_one("#follow-up")))).select(
        ".applies-no"
    )


def test_the_family_follows_each_correction_of_the_chip(client, paste):
    page = paste(f"chip: Ascend310P3\n{LOG}")
    for chip, family in (("910B3", "a2"), ("310P3", "310p")):
        page = page_of(correct(client, page, **{"version.chip": chip}))
        assert fields_of(page.select_one(".version-fields"))["version.chip_family"] == family


def test_the_form_asks_for_the_version_that_a_case_depends_on(client, paste, widget):
    page = paste(CAUSE)
    assert fields_of(page.select_one(".version-fields"))["version.cann"] == ""
    assert page_of(correct(client, page, **{"version.cann": "v8.0.RC3"})).select(".applies-yes")


def test_confirming_one_of_two_stated_versions_settles_the_fit(client, paste, widget):
    page = paste(f"{LOG}\nCANN 8.2.RC1")
    assert page.select(".disputed")
    assert page.select(".applies-unknown")
    page = page_of(correct(client, page, **{"version.torch": "2.3.1"}))
    assert page.select(".disputed")
    assert page_of(correct(client, page, **{"version.cann": "8.0.RC2"})).select(".applies-yes")


def test_a_component_can_be_added(client, paste):
    response = correct(client, paste(LOG), added_component="chip", added_version="910B3")
    assert "Chip family a2" in text_of(page_of(response).select_one(".versions dl"))


@pytest.mark.parametrize(
    "form", [{"version.cann": "newest"}, {"added_component": "driver", "added_version": "newest"}]
)
def test_what_is_no_version_is_refused_and_kept(client, paste, form):
    response = correct(client, paste(LOG), **form)
    assert response.status_code == 400
    assert "“newest” is not a version" in page_of(response).select_one("[role=alert]").text
    assert page_of(response).select_one("[aria-invalid]")["value"] == "newest"


def test_text_from_logs_and_cases_never_becomes_markup(client, paste, make_case):
    tag = '"></textarea><img src=x>'
    case = make_case(
        f"Broken {tag}",
        signature={"all": [f"the gear {tag} jammed"]},
        symptom=tag,
        resolution=tag,
        tags=[tag],
        component=tag,
        logs=[{"text": f"RuntimeError: the gear {tag} jammed", "source": tag}],
        sources=[{"url": "https://example.org/", "title": tag}],
    )
    linking = make_case("Linking", symptom=f"[[{case.slug}]]")
    pages = [paste(f"{tag}\nRuntimeError: the gear {tag} jammed"), paste(f"KeyError: {tag}\nend")]
    paths = [case.get_absolute_url(), f"{case.get_absolute_url()}card/", linking.get_absolute_url()]
    pages += [page_of(client.get(path)) for path in ("/", "/cases/", *paths)]
    pages.append(page_of(client.get("/search/", {"q": f"broken {tag}"})))
    for page in pages:
        assert tag in page.text
        assert not page.select("img[src=x]")


@pytest.mark.parametrize(
    ("report", "slug", "cause"),
    [
        ("baichuan2-vector-core-exception", "mte-ddr-address-out-of-range", "DDR address"),
        ("mindspore-gather-on-cpu", "mindspore-cpu-kernel-unsupported-dtype", "operator[Gather]"),
        ("lmdeploy-docker-on-atlas", "container-npu-unavailable", "drvErr=87"),
        ("mindie-on-vnpu", "vnpu-pair-devices-207000", "rtGetPairDevicesInfo"),
    ],
)
def test_a_founding_report_has_its_deciding_line_marked(paste, shared, ship, report, slug, cause):
    ship(slug)
    page = paste((shared / "reports" / f"{report}.txt").read_text(encoding="utf-8"))
    assert page.select_one(".finding.sure")["id"] == f"case-{slug}"
    assert cause in page.select_one(".log-lines > .cause mark").text
    assert all(page.select(link["href"]) for link in page.select("a[href^='#']"))
