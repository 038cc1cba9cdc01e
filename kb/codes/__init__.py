"""The error-code dictionary: a code as someone typed it in, its name and meaning out."""

from kb.codes.error_code import ErrorCode
from kb.codes.families import family_label
from kb.codes.lookup import all_codes, codes_named_in, explain_code, look_up_code

__all__ = [
    "ErrorCode",
    "all_codes",
    "codes_named_in",
    "explain_code",
    "family_label",
    "look_up_code",
]
