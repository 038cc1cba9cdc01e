"""The form in which logs and phrases are compared: lower-case words with one space between.

It works on bytes, whose `translate` and `replace` run at memory speed on a log of any size.
"""

import re
import unicodedata
from functools import lru_cache

from kb.packs import per_packs
from kb.signatures.rules import NEVER, one_of, patterns_of

_WORD_BYTES = b"abcdefghijklmnopqrstuvwxyz0123456789_\n"
_FOLD = bytes(
    byte if byte in _WORD_BYTES or byte > 127 else 32 for byte in bytes(range(256)).lower()
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]{0,39}")  # a leading set is scanned for fast

_SPACES = re.compile(rb"  +")


@per_packs
def _varying() -> re.Pattern[bytes]:
    """What differs between repeats of one line: 4242, 0xfffd87df, 12t10, rank3.

    A number stays if it follows a word for a code, or is laid out as a pack's codes are.
    """
    code, instance = one_of(patterns_of("code_numbers")), "|".join(patterns_of("instances"))
    return re.compile(
        (
            rf" (?:(?=[0-9])(?!{code} )[0-9](?<!code .)(?<!err .)(?<!ret .)(?<!code is .)"
            rf"(?<!result .)(?:x[0-9a-f]+|[0-9tz]*)|{instance or NEVER})(?= )"
            r"(?: \d{1,5}+(?= ))*+"  # the rest of a time in the same match, which halves the cost
        ).encode()
    )


def fold(text: str) -> bytes:
    """Each line as ` word word `; every Chinese character is a word."""
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda run: _fold_wide(run[0]), text)
    folded = (b" %b " % text.encode()).translate(_FOLD).replace(b"\n", b" \n ")
    # Most runs are short, and `replace` is the quicker with those.
    return _SPACES.sub(b" ", folded.replace(b"   ", b" ").replace(b"  ", b" "))


def shape(folded: bytes) -> bytes:
    """Folded text less its counters, times and addresses, so that repeats come out equal."""
    return _varying().sub(b"", folded)


@lru_cache(maxsize=4096)
def _fold_wide(run: str) -> str:
    return "".join(map(_fold_character, run))


@lru_cache(maxsize=16384)
def _fold_character(character: str) -> str:
    if unicodedata.category(character) == "Cf":  # zero-width, from a web page
        return ""
    plain = unicodedata.normalize("NFKC", character).casefold()
    if not plain.isalnum():
        return " "
    return plain if plain.isascii() or ord(plain[0]) < 0x2E80 else f" {plain} "
