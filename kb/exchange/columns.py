"""What a spreadsheet's headers mean, and how a cell holds its part of a record."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import translation

from kb.exchange.json_files import dump_json, load_json
from kb.exchange.problems import FieldPath
from kb.models.case import TRANSLATED_FIELDS, Case
from kb.records import EXPORT_MARKS, RECORD_FIELDS, notation
from kb.versions.components import canonical_component, components

SIGNATURE_PARTS = ("all", "any", "none")

# Besides a field's own name and its label in the editor.
_OTHER_NAMES = {
    "slug": "标识 案例标识",
    "title": "名称 案例标题 案例名称 问题标题 故障名称",
    "kind": "种类 类别",
    "symptom_only": "仅症状 仅是症状",
    "general": "通用 通用案例",
    "captures": "capture 捕获 名称捕获",
    "state": "status 发布状态",
    "component": "模块",
    "symptom": "symptoms 症状 问题现象 故障现象 现象描述 问题描述",
    "cause": "rootcause 根因 根本原因 问题原因 故障原因 原因分析",
    "resolution": "fix solution 解决方法 解决办法 处理方法 解决措施",
    "resolution_status": "解决状态 方案状态",
    "signature": "签名",
    "logs": "log examplelog 日志 日志示例 错误日志 报错日志 报错信息",
    "affects": "affectedversions 影响版本 影响范围",
    "seen_on": "环境 出现环境",
    "phrasings": "phrasing 其他说法 常见问法 问法",
    "tags": "tag",
    "sources": "source 链接 参考链接",
    "all": "全部 全部包含",
    "any": "任一 任意",
    "none": "排除 不含",
    "text": "内容",
    "en": "english 英文 英语",
    "zh-hans": "zh zhcn chinese 中文 简体中文",
    "harmless": "无害 无害信息",
    "published": "发布",
    "archived": "归档",
    "confirmed": "已确认 已验证",
    "suggested": "建议",
    "unresolved": "未解决",
}
_CHOICES = {"kind": Case.Kind, "state": Case.State, "resolution_status": Case.ResolutionStatus}
_NOTATIONS = {
    "affects": notation.RANGES,
    "fixed_in": notation.RELEASES,
    "seen_on": notation.ENVIRONMENTS,
    "symptom_only": notation.FLAG,
    "general": notation.FLAG,
    "captures": notation.LINES,
    "phrasings": notation.LINES,
    "tags": notation.ITEMS,
    "related": notation.ITEMS,
    "sources": notation.SOURCES,
    "signature": notation.LINES,
}
_WORD = re.compile(r"\d{1,9}|[^\W\d_]{1,80}")  # "Log2 (source)" has three
_NUMERAL = re.compile(r"\d{1,9}[./-][\d./-]{1,20}")  # 3.10, 1-2: a spreadsheet would rewrite these
_DOTTED = re.compile(r"([a-z_]{1,20})\.([a-z][\w-]{0,59})")  # fixed_in.libexample, title.yue
_VERSION_FIELDS = ("affects", "fixed_in", "seen_on")
_MAX_HEADER = 100


@dataclass(frozen=True)
class Column:
    path: FieldPath

    @property
    def header(self) -> str:
        match self.path:
            case ("translations", language, name):
                return f"{name}.{language}"
        return ".".join(self.path).removesuffix(".text")

    def read(self, text: str) -> Any:
        """Raises Django's ValidationError. The record's own checks come afterwards."""
        if self._notation is not notation.TEXT or self.path in (("logs",), ("translations",)):
            with suppress(ValueError, RecursionError):
                if self._is_json_cell(value := load_json(text)):
                    return value
        match self.path:
            case (name,) if name in (*_CHOICES, "language"):
                return _values(name).get(_squeezed(text), text)
            case ("affects" | "fixed_in", _component):
                lines = notation.LINES.read(text)
                return lines if len(lines) > 1 else text
            case ("signature",):
                return {"all": notation.LINES.read(text)}
        return self._notation.read(text)

    def write(self, value: Any) -> str:
        """In the editor's notation, or as JSON where that would read back as something else."""
        if not value or self._notation is notation.TEXT:
            return value or ""
        text = self._notation.write(value)
        with suppress(ValidationError):
            if self.read(text) == value and "\r" not in text and not _NUMERAL.fullmatch(text):
                return text
        return dump_json(value)

    @property
    def _notation(self) -> notation.Notation:
        match self.path:
            case ("logs", _, "environment"):
                return notation.ENVIRONMENT
            case ("seen_on" | "affects" | "fixed_in", _):
                return notation.TEXT
        return _NOTATIONS.get(self.path[0], notation.TEXT)

    def _is_json_cell(self, value: Any) -> bool:
        if self.path != ("logs",):
            return isinstance(value, list | dict)
        # A log may itself be JSON.
        return isinstance(value, list) and all(
            isinstance(each, str) or (isinstance(each, dict) and "text" in each) for each in value
        )


@lru_cache(4096)
def column_named(header: str) -> Column | None:
    """`Fixed in (CANN)`, `fixed_in.cann` and `修复版本 CANN` are one column."""
    if len(header) > _MAX_HEADER:
        return None
    header = unicodedata.normalize("NFKC", header).casefold().strip()
    if name := _field_names().get(_squeezed(header)):
        return Column((name,))
    if dotted := _DOTTED.fullmatch(header):
        name, part = dotted.groups()
        if name in TRANSLATED_FIELDS:
            return Column(("translations", _language(part) or part, name))
        if name in _VERSION_FIELDS:
            return Column((name, canonical_component(part)))
    for word in reversed(list(_WORD.finditer(header))):
        name = _field_names().get(_squeezed(header[: word.end()]))
        if name and (path := _part(name, header[word.end() :].strip(" .:_-/()[]\n"))):
            return Column(path)
    # The language may come first: "English title", "中文标题".
    for spelling, language in _values("language").items():
        name = _field_names().get(_squeezed(header).removeprefix(spelling))
        if name in TRANSLATED_FIELDS:
            return Column(("translations", language, name))
    return None


def _part(name: str, rest: str) -> FieldPath | None:
    words = _WORD.findall(rest)
    if name == "signature" and (part := _spellings(SIGNATURE_PARTS).get(_squeezed(rest))):
        return (name, part)
    if name in TRANSLATED_FIELDS and (language := _language(rest)):
        return ("translations", language, name)
    if name == "translations" and words and words[-1] in TRANSLATED_FIELDS:
        language = rest.removesuffix(words[-1]).strip(" ._-/")
        return (name, _language(language) or language, words[-1])
    if name in _VERSION_FIELDS:
        # "Fixed in version" and "Seen on date" name no component; a dotted header always does.
        component = canonical_component(rest)
        return (name, component) if component in components() else None
    if name == "logs" and words:
        number = str(int(words.pop(0))) if words[0].isdecimal() else "1"
        parts = _spellings(("text", "source", "environment"))
        part = (parts | {"来源": "source", "环境": "environment"}).get("".join(words) or "text")
        return (name, number, part) if part else None
    return None


def _language(text: str) -> str | None:
    return _values("language").get(_squeezed(text))


def _squeezed(text: str) -> str:
    return "".join(_WORD.findall(unicodedata.normalize("NFKC", text[:_MAX_HEADER]).casefold()))


@cache
def _spellings(names: tuple[str, ...]) -> dict[str, str]:
    return {
        _squeezed(spelling): name
        for name in names
        for spelling in (name, *_OTHER_NAMES.get(name, "").split())
    }


def _labels(labels: dict[str, Any]) -> dict[str, str]:
    """As the editor shows them, in each of the portal's languages."""
    found: dict[str, str] = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            found |= {_squeezed(str(label)): name for name, label in labels.items()}
    return found | _spellings(tuple(labels))


@cache
def _field_names() -> dict[str, str]:
    fields = (each for each in Case._meta.fields if each.name in RECORD_FIELDS)
    return _labels({each.name: each.verbose_name for each in fields}) | _spellings(EXPORT_MARKS)


@cache
def _values(name: str) -> dict[str, str]:
    return _labels(dict(_CHOICES[name].choices if name in _CHOICES else settings.LANGUAGES))
