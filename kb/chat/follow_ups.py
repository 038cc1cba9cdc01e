"""Tells a remark on the last answer from a new question."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field

from kb.versions import read_environment
from kb.versions.components import canonical_component, components

_MAX_LENGTH = 300
_ORDINALS = {
    word: number
    for words in ("一 二 三 四 五 六 七 八 九", "first second third fourth fifth sixth")
    for number, word in enumerate(words.split(), 1)
}
_CHOICE = re.compile(  # 2, #2, the second, 第二个
    r"(?<![a-z0-9])(?<!\d\.)(?:no\.? ?(?=\d))?"
    r"(?P<number>[1-9](?!\.?\d)|first|second|third|fourth|fifth|sixth)(?:st|nd|rd|th)?(?![a-z0-9])"
    r"|(?:^|(?<=[第选]))(?P<chinese>[一二三四五六七八九])(?![样直下些点般])"
)
# The denials come first, as each holds the words of what it denies.
_OUTCOMES = {
    "not_my_problem": (
        r"(?:not|isn't) (?:my|our|the same|the right|this|that) (?:problem|issue|error|case|one)"
        r"|(?:that|this|it)(?:'s| is) not it|wrong (?:case|answer|one)|unrelated"
        r"|(?:a )?different (?:problem|issue|error)|none of (?:these|them|those)|neither"
        r"|都?不是(?:这个?|我的|同一个|一个)(?:问题|原因|报错|案例|错)?|都不是|都?不对|不相关|对不上"
    ),
    "not_fixed": (
        r"(?:did|does|has|is)(?: not|n'?t) (?:fix|work|help|solve)(?:e?d|ing)?"
        r"|not (?:fixed|working|solved|resolved)|no (?:luck|change)"
        r"|still (?:fail(?:s|ing)|broken|crash(?:es|ing))"
        r"|still (?:(?:get(?:ting)? )?(?:the )?same(?: error)?)"
        r"|(?:没有?|未)能?(?:解决|搞定|修好|效果|生效|用|好)|不(?:行|管用|好使|起作用)|无效|解决不了"
        r"|(?:还是|仍然|依然|依旧|还)(?:会?报错|失败|一样|这个错|存在|老样子)"
    ),
    "fixed": (
        r"\b(?:fixed|(?:re)?solved|work(?:ed|s)|working now|helped|did (?:it|the trick)|all good)\b"
        r"|解决(?![方办])|搞定|修好|(?:好|可以|行|成功|正常|跑通|跑起来|能跑|不报错|没问题|ok)[了啦]|管用|好使|有效|有用"
    ),
}
_STEP = re.compile(r"\bstep \d\b|第.步")  # of a fix, and so no case's number
_THANKS = re.compile(
    r"\b(?:thanks?|thx|ty|cheers|ok(?:ay)?|got it|great|perfect|nice|cool|awesome|will try)\b"
    r"|谢谢|多谢|感谢|谢[了啦]|好的|收到|明白|辛苦|试试|[👍🙏]"
)
_FILLER = re.compile(
    r"\b(?:a|about|actually|after|already|also|am|and|are|btw|but|case|for|got|has|have|here|hmm|i"
    r"|installed|is|it|lot|me|much|my|no|nope|now|number|oh|on|one|option|our|please|problem|issue"
    r"|running|run|show|so|sorry|still|that|the|this|to|tried|unfortunately|upgraded|upgrading"
    r"|us|use|using|version|very|was|we|what|with|yeah|yep|yes|you|fix)(?:'(?:m|s|re|ve))?\b"
    r"|我们|这边|这里|现在|目前|已经|使用|版本|环境|问题|方法|办法|方案|案例|升级到|换成|之后|按照|应该|还是"
    r"|非常|大佬|果然|确实|选择|一下|[我你的是用装在和了啦啊呀哈哦嗯呢那这个第选看条项号已后就也都还按试过为]"
)
_ASKS = re.compile(r"[?吗么]|没有?$")
_WORD = re.compile(r"[a-z0-9][a-z0-9_.+-]*|[^\W\x00-\x7f]+")
_BARE_VERSION = re.compile(r"v?\d+(?:\.\w+)+")  # 8.1.RC1
_AFRESH = re.compile(
    r"(?i)(?:(?:new|another|different) (?:question|topic)|start over"
    r"|新问题|换个问题|另一个问题|重新开始)"
    r"(?:\s*[:：,，.。\n]\s*|\s*$)"
)


@dataclass(frozen=True)
class FollowUp:
    """With nothing set, it is a word of thanks."""

    choice: int | None = None
    outcome: str = ""
    versions: Mapping[str, str] = field(default_factory=dict)
    bare_version: str = ""  # one that does not say what it is the version of


def read_follow_up(text: str) -> FollowUp | None:
    """None if any word is left unexplained: “fixed shape error on CANN 8.1” is a question."""
    if len(text) > _MAX_LENGTH:
        return None
    typed = unicodedata.normalize("NFKC", text).replace("’", "'").strip()
    rest, outcomes = _STEP.sub(" ", typed.lower()), []
    for outcome, pattern in _OUTCOMES.items():
        rest, found = re.subn(pattern, " ", rest)
        outcomes += [outcome] * bool(found)
    if len(outcomes) > 1 or (outcomes and _ASKS.search(typed)):
        return None
    rest, thanks = _THANKS.subn(" ", rest)
    # In a log, the version after “upgraded to” is only wished for.
    versions = read_environment(re.sub(r"(?i)upgrad\w+ to|升级到|换成|about", " ", typed)).versions
    choices = [] if versions and not outcomes else list(_CHOICE.finditer(rest))
    rest = _FILLER.sub(" ", _CHOICE.sub(" ", rest) if choices else rest)
    words = [each.rstrip(".") for each in _WORD.findall(rest)]
    if versions:
        words = [each for each in words if not _tells_version(each, versions)]
    bare = words.pop() if len(words) == 1 and _BARE_VERSION.fullmatch(words[0]) else ""
    if words or len(choices) > 1 or not (choices or outcomes or versions or bare or thanks):
        return None
    named = choices[0]["number"] or choices[0]["chinese"] if choices else ""
    return FollowUp(
        choice=(_ORDINALS.get(named) or int(named)) if named else None,
        outcome="".join(outcomes),
        versions=versions,
        bare_version=typed[(at := typed.lower().find(bare)) : at + len(bare)],
    )


def after_fresh_start(text: str) -> str | None:
    """What follows “new question”, or None if the text does not open so."""
    return text[found.end() :] if (found := _AFRESH.match(text)) else None


def _tells_version(word: str, versions: Mapping[str, str]) -> bool:
    if any(version.lower() in word for version in versions.values()):
        return True
    is_of_product = "chip_family" in versions and re.fullmatch(
        r"atlas|ascend|昇腾|\d{3}[a-z]", word
    )
    return bool(is_of_product) or canonical_component(word) in components()
