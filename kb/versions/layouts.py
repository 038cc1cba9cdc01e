"""How any component's version is stated: beside its name, or in pip's output."""

import re
from itertools import product
from string import digits

from kb.versions.components import Component, components
from kb.versions.environment import Strength
from kb.versions.formats import Format, version_of

# What may stand between a name and its version, as in: **CANN 版本 (e.g., 5.x.x)**: v8.0.0
_SIGNS = r"""[ \t:=|*`"'()\[\]_@-]{0,100}"""
_WORDS = (
    *("versions", "version", "ver.", "ver", "is", "was", "info", "installed", "package", "image"),
    *("tag", "release", "toolkit", "kernels", "kernel", "community edition", "commercial"),
    *(
        ", version",
        ".__version__",
        "and kernels",
        "& kernels",
        "->",
        "—",
        "<code>",
        "<b>",
        "</b>",
        "</code>",
    ),
    *("版本", "号", "信息", "均", "都", "为", "是", "的", "软件", "包", "镜像", "框架", "环境"),
    *("商用版", "商发版", "社区版", "使用", "用", "安装", "和kernels"),
)
_DOTTED_LINE = r"\.{3,40}(?!\.)"  # torch version ........ 2.1.0
# (e.g., Python 3.7.5), (source or binary), (from npu-smi info)
_ASIDE = (
    r"(?<=[(\[])(?:(?:e\.?g|例|如)[^()\]\r\n]{0,60}|[a-z][a-z ]{0,30} or [a-z]{1,16}"
    r"|(?:from|via|per|来自|通过)[^()\]\r\n\d]{1,60})[)\]]"
)
_FILLER = "|".join((*map(re.escape, _WORDS), _DOTTED_LINE, _ASIDE))
_GAP = rf"{_SIGNS}(?:(?:{_FILLER}){_SIGNS}){{0,6}}"
# A form's answer stands alone under its question: ### CANN version / 8.0.0
_NEXT_LINE = r"[\r\n][\s>`']{0,12}(?=v?\d[\w.+]{2,40}[ `']{0,3}(?:[\r\n]|\Z))"
# How a gap starts. Anchors end with one, so that torch/nn or "driver error" on every line is free.
_GAP_STARTS = (*"\t:=|*`\"'([]@v\r\n", *dict.fromkeys(w[: 2 if w.isascii() else 1] for w in _WORDS))
_FOLLOWERS = (
    *_GAP_STARTS,
    *(" " + start for start in (*_GAP_STARTS, *digits, " ", "-", "..")),
    *(sign + start for sign in "-_" for start in digits + "v"),
)
# Not the end of another product's name: sentence-transformers
_WHOLE_NAME = r"(?<![a-z])(?<![a-z][-_.])"


def layouts_of(component: Component) -> tuple[Format, ...]:
    written = (component.name, *component.aliases, *component.in_text)
    spelt = {name.lower().replace("_", sign) for name in written for sign in ("_", "-", " ", "")}
    names = sorted(spelt, key=lambda name: (-len(name), name))
    return (
        _before_name(component, names),
        _after_name(component, names),
        _installed(component, names),
    )


def _any_of(names: list[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, names))})"


def _before_name(component: Component, names: list[str]) -> Format:
    """8.0.RC2版本的CANN, 2.1.0的torch. The version is looked for behind the anchor."""
    return Format(
        component.name,
        Strength.MENTIONED,
        tuple(f"的{space}{name}" for name in names for space in ("", " ")),
        rf"的 ?{_any_of(names)}(?![\w-]{_longer_names(component)})",
        after=rf"(?<![\w.-])v?{version_of(component.name)} ?(?:版本|版)?",
    )


def _longer_names(component: Component) -> str:
    """What makes it the start of another component's name, as " npu" does of torch."""
    stem = f"{component.name}_"
    others = (name.removeprefix(stem) for name in components() if name.startswith(stem))
    return "".join(f"| {re.escape(rest)}" for rest in others)


def _after_name(component: Component, names: list[str]) -> Format:
    # A name that has its number attached in every path is searched for apart.
    followers = _FOLLOWERS if component.in_paths else (*_FOLLOWERS, *digits)
    # Only a name that paths and code can hold is common enough to need a follower.
    common = [name for name in names if name.isascii() and " " not in name]
    anchors = (*map("".join, product(common, followers)), *sorted({*names} - {*common}))
    unless = f"(?!(?i:{component.unless}))" if component.unless else ""
    pattern = (
        rf"{unless}(?P<second>(?<=/))?(?:(?![a-z])|{_WHOLE_NAME}){_any_of(names)}"
        rf"(?P<gap>{_GAP}(?:{_NEXT_LINE})?)"
        # The second of two names takes the second of two versions: torch/torch_npu 2.1.0/2.1.0rc1
        r"(?(second)(?:v?\d[\w.]{2,24} ?/ ?)?)"
        # An inner build number may come first: 6.4.12.1.241:6.3.RC2
        rf"(?:\d(?:\.[tb]?\d{{1,3}}){{4}}[:/-])?v?{version_of(component.name)}"
    )
    return Format(component.name, None, anchors, pattern)


def _installed(component: Component, names: list[str]) -> Format:
    any_name = _any_of(names)
    pattern = (
        # Name: torch / Version: 2.1.0
        rf"(?:name: {any_name}\s{{1,4}}[^\r\n]{{0,100}}?\bversion: "
        # Requirement already satisfied: torch>=2 in ./site-packages (from timm) (2.1.0)
        rf"|satisfied: {any_name}(?![\w-])[^\r\n ]{{0,60}} in [^\r\n ]{{1,200}} "
        rf"(?:\(from [^()\r\n]{{1,200}}\) )?\(){version_of(component.name)}"
    )
    anchors = tuple(map("".join, product(("name: ", "satisfied: "), names)))
    return Format(component.name, Strength.PRINTED, anchors, pattern)
