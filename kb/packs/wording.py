"""Words that a pack gives as one text, or as a text for each language."""

from collections.abc import Mapping


def by_language(wording: str | Mapping[str, str]) -> Mapping[str, str]:
    return {"en": wording} if isinstance(wording, str) else wording


def in_language(wordings: Mapping[str, str], language: str) -> str:
    """For a language such as `zh-hans` or `zh_CN`; failing that in English, or as it is given."""
    is_chinese = language.lower().replace("_", "-").partition("-")[0] == "zh"
    wanted = wordings.get("zh-hans" if is_chinese else language) or wordings.get("en")
    return wanted or next(filter(None, wordings.values()), "")
