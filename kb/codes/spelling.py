"""Turns a code as someone typed it into the spellings that it may stand for."""

import re
import unicodedata
from collections.abc import Iterator

from kb.codes.families import families
from kb.packs import per_packs

# Editors and input methods put these where a minus was meant; NFKC leaves them alone.
_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"))
# Words that may stand before a code. Any other word ("exit code 1", "port 87") means no code.
_LABEL_WORDS = (
    "inner errorno error err return ret result status code is 错误 报错 返回 代码 码 值 为 是"
)
# What may follow it: 507035报错, EI0006 是什么意思?
_TAIL = re.compile(
    r"(?:[\] )>'\"`*.,:;!?。、”’」】]| error| failed|报错|错误码?|异常|的|是什么(?:意思)?"
    r"|什么意思|怎么办|怎么解决|如何解决){0,8}\Z"
)
_NUMBER = re.compile(r"0x[0-9a-f]{1,16}|-? ?\d{1,12}", re.ASCII)  # 507035, -8020, 0x31
_SEPARATORS = re.compile("[ _-]")


def fold(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).translate(_DASHES).lower()
    # Zero-width characters come along when a code is copied from a web page.
    return " ".join("".join(c for c in text if unicodedata.category(c) != "Cf").split())


def key_of(code: str) -> str:
    """What is left of any spelling of it: `drv-87` gives `DRV87`. A leading minus is a sign."""
    return (code[:1] + _SEPARATORS.sub("", code[1:])).upper()


@per_packs
def label_word() -> re.Pattern[str]:
    words = {word for each in families().values() for word in (*each.words, *each.maker_words)}
    longest_first = sorted({*words, *_LABEL_WORDS.split()}, key=lambda word: (-len(word), word))
    return re.compile("|".join(map(re.escape, longest_first)))


def spellings_of(folded: str) -> Iterator[str]:
    """For each way to read the text as a label and one code, that code; the likeliest first."""
    text = _TAIL.sub("", folded, count=1)
    position = 0
    while rest := text[position:]:
        label = text[:position]
        if _NUMBER.fullmatch(rest):
            if not label.endswith("."):
                yield from _number_spellings(rest.replace(" ", ""), label)
            return
        if rest[0].isalnum():
            yield rest
        word = label_word().match(rest)
        if word is None and rest[0].isalnum():
            return
        position += word.end() if word else 1


def _number_spellings(number: str, label: str) -> list[str]:
    words = label_word().findall(label)
    named = [each for word in words for each in families().values() if word in each.words]
    # The dash of `drv-87` and `drv - 87` joins; that of `drvRet=-1` is a sign.
    if named and number.startswith("-") and label.rstrip().endswith(named[-1].words):
        number = number[1:]
    is_hex = "x" in number
    value = int(number, 16 if is_hex else 10)
    prefixes = [each.prefix for each in reversed(named) if each.prefix][:1]
    if is_hex and not prefixes:
        in_hex = [each.hex_prefix for each in (*named, *families().values()) if each.hex_prefix]
        return [number, *(f"{prefix}{value:#x}" for prefix in in_hex)]
    if value < 0 or (named and not prefixes):
        return [str(value)]
    if prefixes:
        return [prefixes[0] + number, f"{prefixes[0]}{value}", str(value)]
    # A bare number is no negative one.
    any_prefix = [each.prefix for each in families().values() if each.prefix[:1].isalpha()]
    return [number, str(value), *(f"{prefix}{value}" for prefix in any_prefix)]
