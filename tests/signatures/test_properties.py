from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from kb.logs.redaction import redact
from kb.signatures import extract_signature
from kb.signatures.proposal import propose_criteria, propose_phrase, propose_title

LINES = [
    line
    for path in sorted((Path(__file__).parent / "samples").glob("*.txt"))
    for line in path.read_text(encoding="utf-8").splitlines()
]
FRAGMENTS = [
    "\n",
    "\r",
    "\\n",
    "\\u00",
    "\x1b[",
    "\0",
    "\ud800",
    "[",
    "Error: ",
    " ",
    "*",
    "失败",
    "²",
]
any_text = st.lists(
    st.one_of(st.sampled_from(LINES), st.sampled_from(FRAGMENTS), st.text(max_size=20)), max_size=25
).map("".join)


@given(any_text)
def test_any_text_is_read_without_raising(text):
    signature = extract_signature(text)

    assert all(1 <= error.line <= text.count("\n") + 1 for error in signature.errors)
    assert propose_criteria(text).keys() <= {"all"}
    assert "\n" not in propose_phrase(text) + propose_title(text)


@given(st.lists(st.sampled_from(LINES), max_size=30))
def test_line_numbers_point_at_the_quoted_text(lines):
    for error in extract_signature("\n".join(lines)).errors:
        assert error.text in lines[error.line - 1]


@given(st.datetimes(), st.integers(1, 2**22), st.integers(2**40, 2**48 - 1), st.ip_addresses(v=4))
def test_times_process_ids_and_addresses_change_nothing(moment, pid, pointer, address):
    def read(time, pid, pointer, address):
        signature = extract_signature(
            f"[ERROR] HCCL({pid},python):2026-{time}.123.456 [socket.cc:106] [{pid}] listen on "
            f"ip[{address}] fail, comm = {pointer:#x}, pid={pid}\n"
            f"EI0020: [PID: {pid}] 2026-{time}.123.456 Failed to enable listening."
        )
        return signature.fingerprint, signature.codes, [each.role for each in signature.errors]

    usual = read("03-02-10:11:12", 77, 0xFFFED936D898, "192.0.2.1")
    assert read(f"{moment:%m-%d-%H:%M:%S}", pid, pointer, address) == usual


@given(any_text)
def test_redaction_keeps_line_numbers_and_is_final(text):
    redacted = redact(text)

    assert redacted.count("\n") == text.count("\n")
    assert redact(redacted) == redacted
