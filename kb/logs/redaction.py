"""Takes secrets and personal details out of log text, and leaves versions and codes in."""

import ipaddress
import re

_SECRET = "<secret>"
_SECRET_NAME = (
    r"(?:password|passwd|passphrase|pwd|secret|credentials?|cookie|signature|authorization"
    r"|(?<![a-z])(?:ak|sk|auth|pass)|(?:api|access|secret|private|account|app)[_-]?key(?:[_-]?id)?"
    r"|secret[_-]?key|token|密码|口令|密钥|令牌)"
)
# eos_token=</s>, max_token=4096, use_auth_token=True: settings of a model, and no secrets
_NOT_A_SECRET = re.compile(
    r"(?i)(?:[be]os|pad|unk|sep|cls|mask|stop|image|video|next|last|first|per|max|num|unexpected)"
    r"[_ -]?token$|^(?:old)?pwd$"
)
_EMPTY_VALUES = {"none", "null", "true", "false", "", _SECRET}

_ASSIGNMENT = re.compile(
    # password=hunter2, "api_key": "abc", HF_TOKEN = 'x y', --token abc, 密码：abc
    rf"(?i)(?<![\w-])(?P<name>[\w-]{{0,60}}?{_SECRET_NAME})"
    r"(?P<link>\\?[\"']?[ \t]{0,8}[=:：][ \t]{0,8}|(?<=[a-z])[ \t]{1,8}(?=[^\s-]))"
    r"(?P<scheme>(?:bearer|basic|token) )?"
    r"(?P<value>\[[^\]\n]{0,4000}\]|\\?\"[^\"\n]{0,4000}\"|'[^'\n]{0,4000}'|[^\s,;&\"'，。]{1,4000})"
)
_RULES = {
    "-----BEGIN PRIVATE KEY-----": (
        r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[^-]{0,8000}(?:-----END [A-Z ]{0,50}-----)?",
        _SECRET,
    ),
    "https://user:password@host": (
        r"(?<=://)[^\s/@]{1,200}(?:@[^\s/@]{1,200}){0,3}@",
        f"{_SECRET}@",
    ),
    "Bearer abc.def": (r"(?<=[Bb]earer )[\w.~+/=-]{8,4000}", _SECRET),
    "curl -u name:password": (
        r"((?<!\S)(?:-u|--user|--proxy-user) )[^\s:]{1,80}:[^\s\d]\S{0,200}",
        rf"\1{_SECRET}",
    ),
    "docker login -p password": (
        r"((?:login|sshpass|mysql)\b[^\n]{0,200}? -p ?)\S{1,200}",
        rf"\1{_SECRET}",
    ),
    "password is hunter2, 密码是hunter2": (
        r"((?i:password is |密码[是为] ?))(?=[!-~]{0,60}?[\d@#$%])[!-~]{4,200}",
        rf"\1{_SECRET}",
    ),
    "Cookie: a=1; b=2": (r"(?<=[Cc]ookie: )[^\n]{1,4000}", _SECRET),
    "hf_…, ghp_…, sk-…, xoxb-…, AKIA…": (
        r"(?<![A-Za-z0-9_])(?:hf_[A-Za-z0-9]{20,200}|gh[pousr]_\w{20,200}|github_pat_\w{20,200}"
        r"|(?:sk|glpat|xox[abprs]|xapp)-[\w-]{10,200}|(?:AKIA|ASIA|LTAI)[A-Za-z0-9]{12,30}"
        r"|AIza[\w-]{30,60}|eyJ[\w-]{8,2000}\.[\w-]{8,4000}\.[\w-]{0,2000})",
        _SECRET,
    ),
    "name@example.org": (
        r"(?<![A-Za-z0-9._+-])[A-Za-z0-9._+-]{1,64}@(?:[A-Za-z0-9-]{1,63}\.){1,6}[A-Za-z]{2,12}(?![A-Za-z0-9])",
        "<mail>",
    ),
    "/home/name/, C:\\Users\\name\\": (
        r"(/(?:home\d?|Users)/|\\Users\\{1,2})[^\s/\\:'\",;)]{1,64}(?: \w{1,30}(?=\\))?",
        r"\1user",
    ),
    "name@host:~$, [name@host dir]#": (
        r"(?<![\w.-])[a-z_][\w.-]{0,31}@[\w.-]{1,63}(?=:[~/]| [^\s\]]{1,80}\][$#])",
        "user@host",
    ),
}
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _RULES.values()]

# 192.0.2.1 and fe80::1, but not 7.1.0.5.220, aten::add or 0000:C1:00.0
_ADDRESS = re.compile(
    r"(?<![A-Za-z0-9.])\d{1,3}(?:\.\d{1,3}){3}(?![A-Za-z0-9]|\.\d)"
    r"|(?<![\w:])(?=[0-9a-fA-F:]{0,38}\d)(?:[0-9a-fA-F]{0,4}:){2,7}[0-9a-fA-F]{1,4}(?![\w:.])"
)
# "CANN 7.0.1.1", "nvidia-cublas-cu12==12.1.3.1", "toolkit_7.0.1.1_linux", "libnppif.so.11.6.3.9"
_BEFORE_VERSION = re.compile(
    r"(?i)(?:(?:version|cann|driver|firmware|toolkit|npu-smi|mindie|kernels|cu\d\d|版本|驱动|固件)"
    r"[ \t:：=/是为*`|]{0,40}|[=<>~]=|[a-z]_|[a-z]-)$"
)
_HARMLESS_ADDRESSES = {"127.0.0.1", "0.0.0.0", "::1"}


def redact(text: str) -> str:
    """Lines keep their numbers, and redacting again changes nothing."""
    for pattern, replacement in _COMPILED:
        text = pattern.sub(
            lambda found: found.expand(replacement) + "\n" * found[0].count("\n"),  # noqa: B023
            text,
        )
    return _ADDRESS.sub(_hide_address, _ASSIGNMENT.sub(_hide_value, text))


def _hide_value(found: re.Match[str]) -> str:
    name, link, value = found["name"], found["link"], found["value"]
    is_prose = link.isspace() and not name.startswith("--")
    before = found.string[max(0, found.start() - 12) : found.start()]
    is_setting = name != "pwd" and (
        _NOT_A_SECRET.search(name) or _NOT_A_SECRET.search(before + name)
    )
    if is_prose or is_setting or value.strip("\\\"')[]").lower() in _EMPTY_VALUES:
        # What was taken for a value may itself be `name=secret`.
        return name + link + _ASSIGNMENT.sub(_hide_value, found[0][len(name + link) :])
    quote = value[-1] if value[-1] in "\"'" else ""
    return f"{name}{link}{found['scheme'] or ''}{quote}{_SECRET}{quote}"


def _hide_address(found: re.Match[str]) -> str:
    try:
        address = ipaddress.ip_address(found[0])
    except ValueError:
        return found[0]
    before = found.string[max(0, found.start() - 60) : found.start()]
    # Versions start low, and those of CANN's driver never reach a private range.
    could_be_version = address.version == 4 and address.packed[0] < 40 and not address.is_private
    if found[0] in _HARMLESS_ADDRESSES or (
        _BEFORE_VERSION.search(before) and (could_be_version or before.endswith("=="))
    ):
        return found[0]
    return "<ip>"
