import pytest

from kb.codes import all_codes, explain_code
from kb.codes.error_code import ACTIONS, SEVERITIES, ErrorCode
from kb.presentation.codes import advice_on
from kb.signatures import extract_signature

EVENT = "Warning Occur device fault, assertion:Occur, cardID:2, faultCodes:80E18402, alarm raised"


@pytest.mark.parametrize(
    ("typed", "code", "severity", "action"),
    [
        ("80E01801", "80E01801", "major", "retry"),
        ("0x80e01801", "80E01801", "major", "retry"),
        ("故障码：0X8C084E00", "8C084E00", "major", "reset-when-idle"),
        ("0x81078603", "81078603", "minor", "inspect"),
        ("a6023001", "A6023001", "major", "reset"),
        ("80E18402", "80E18402", "critical", "remove"),
        ("xid 79", "Xid-79", "critical", "restart-host"),
        ("507035", "507035", "", ""),
    ],
)
def test_a_code_says_how_grave_it_is_and_what_to_do(typed, code, severity, action):
    entry = explain_code(typed)

    assert (entry.code, entry.severity, entry.action) == (code, severity, action)


@pytest.mark.parametrize("typed", ["0x507035", "0x80070005", "119", "error code 119"])
def test_other_numbers_are_no_codes_of_hardware(typed):
    assert explain_code(typed) is None


def test_every_health_code_has_a_severity_and_an_action():
    health = [each for each in all_codes() if each.family == "npu_health"]

    assert len(health) > 700
    assert all(each.severity in SEVERITIES and each.action in ACTIONS for each in health)


def test_every_severity_and_action_has_words_of_its_own():
    given = [(each, "") for each in SEVERITIES] + [("", each) for each in ACTIONS]
    said = {advice_on(ErrorCode("X", "", "", {}, "", True, *each)) for each in given}

    assert len(said - {""}) == len(given)


@pytest.mark.parametrize(
    ("line", "codes"),
    [
        (EVENT, "80E18402"),
        ("        Error Code                     : 80E01801 80CB8009", "80E01801 80CB8009"),
        ("ERROR multi-bit ECC, device_id=3, event_id=0x80e01801, time us=676", "80E01801"),
        ("ERROR Event id=0x8c084e00", "8C084E00"),
        ('ERROR {\\"fault_code\\":\\"80C98009,80e01801\\"}', "80C98009 80E01801"),
        ('ERROR "errorCodes": ["0x80E18000", "0x81078603"]', "80E18000 81078603"),
        ("ERROR 3号卡故障码：80E01801、8C084E00", "80E01801 8C084E00"),
        ("ERROR NPU 3 is unhealthy (0x80E01801)", "80E01801"),
        ("[ 81.5] NVRM: Xid (PCI:0000:79:00): 43, pid=31, name=python, Ch 00000008", "Xid-43"),
        ("ERROR segfault at 80e01801 ip 80c98009 sp 80e18000", ""),
        ("ERROR bad address: 0x80E01801, addr=0x80e01801, pc 0x80C98009", ""),
        ("ERROR cannot reserve [mem 0x80e18000-0x80e18fff]", ""),
        ("ERROR cannot map 0x80E18000", ""),
        ("ERROR fault addr 0xffff80e01801", ""),
        ("ERROR dump 00000000 80E01801 00000000", ""),
        ("ERROR read 81078603 bytes", ""),
        ("ERROR the update failed, error code 0x80070005", ""),
    ],
)
def test_a_log_gives_its_codes_and_no_address(line, codes):
    assert " ".join(extract_signature(line).codes) == codes


@pytest.mark.django_db
def test_the_page_the_api_and_an_answer_say_what_to_do(client):
    advice = "Critical fault. Take the card out of use, and run the job on another."

    page = client.get("/codes/0x80e18402/", follow=True)
    record = client.get("/api/v1/codes/80e18402/").json()
    answer = client.post("/api/v1/match/", {"log": EVENT}, content_type="application/json").json()

    assert advice in page.text
    assert (record["severity"], record["action"], record["advice"]) == (
        "critical",
        "remove",
        advice,
    )
    assert [each["advice"] for each in answer["signature"]["codes"]] == [advice]
    assert advice in client.post("/", {"log": EVENT}, follow=True).text
