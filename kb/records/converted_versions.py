"""What a spreadsheet makes of a version such as 3.10, when it takes it for a date or a number."""

import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

_MONTH = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mrz|mär|mai|okt|dez|fév|avr|jui|aoû|déc"
    r"|ene|abr|ago|dic)[a-zé]{0,6}\.?"
)
_FORMS = (
    rf"\d{{1,4}}[-./ ]{{1,2}}{_MONTH}(?:[-./ ]{{1,2}}\d{{2,4}})?",  # 10-Mar, 10. Mrz 26
    rf"{_MONTH}[-/ ]\d{{1,4}}(?:[-/, ]{{1,2}}\d{{2,4}})?",  # Mar-10, March 10, 2026
    r"(?:\d{2,4}年)?\d{1,2}月(?:\d{1,2}[日号])?",  # 3月10日
    r"\d{1,4}/\d{1,2}/\d{1,4}|\d{1,2}/\d{1,4}",  # 3/10/2026, 2026/3/10, 3/10
    r"(?:19|20)\d\d-\d\d?-\d\d?|\d\d?-\d\d?-(?:19|20)\d\d",  # 2026-03-10
    r"[0-3]\d\.[01]\d\.(?:19|20)\d\d",  # 10.03.2026
    r"4\d{4}",  # 46091: a date's number, once its cell is formatted as text
)
_DATE = re.compile(
    rf"[<>=!≥≤ ]{{0,3}}(?:{'|'.join(_FORMS)})(?:[ T]\d\d?:\d\d(?::\d\d)?(?: [AP]M)?)?", re.I
)
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?e[+-]\d+", re.I)  # 3.10E+00


def refuse_converted(version: str) -> None:
    if _DATE.fullmatch(version):
        message = _(
            "“%s” is a date, not a version. A spreadsheet makes one of 3.10 or 8.0.1: format the "
            "column as text and type the version again."
        )
        raise ValidationError(message % version)
    if _SCIENTIFIC.fullmatch(version):
        message = _("“%s” is a number, not a version. Format the column as text and type it again.")
        raise ValidationError(message % version)
