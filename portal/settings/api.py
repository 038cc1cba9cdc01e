"""The REST API and the chat bots."""

import re

from django.core.exceptions import ImproperlyConfigured

import kb
from portal.settings import environment

_PERIODS = {
    **dict.fromkeys(("s", "sec", "second"), 1),
    **dict.fromkeys(("m", "min", "minute"), 60),
    **dict.fromkeys(("h", "hour"), 3600),
    **dict.fromkeys(("d", "day"), 86400),
}


def _rate(name: str, default: str) -> tuple[int, int] | None:
    """Requests and seconds."""
    value = environment.text(name, default)
    if value.lower() == "off":
        return None
    found = re.fullmatch(r"([1-9][0-9]{0,11}) ?/ ?([a-z]{1,6})", value.lower())  # 600/min
    if not found or found[2] not in _PERIODS:
        raise ImproperlyConfigured(
            f"{name} must be off or a rate such as 600/min (per s, min, hour or day), "
            f"not {value!r}."
        )
    return int(found[1]), _PERIODS[found[2]]


# API calls and form posts for each key, user or address. A whole office may share one address.
FAULTBOOK_RATE_LIMIT = _rate("FAULTBOOK_RATE_LIMIT", "3000/min")
# The key that `match --server` sends.
FAULTBOOK_API_KEY = environment.text("FAULTBOOK_API_KEY")

# The Slack app's signing secret; the slash command is off without it.
FAULTBOOK_SLACK_SIGNING_SECRET = environment.text("FAULTBOOK_SLACK_SIGNING_SECRET")
# The Mattermost slash commands' tokens, one for each team; the command is off without any.
FAULTBOOK_MATTERMOST_TOKENS = environment.items("FAULTBOOK_MATTERMOST_TOKENS")
# The Feishu app's ID, for `bot feishu`.
FAULTBOOK_FEISHU_APP_ID = environment.text("FAULTBOOK_FEISHU_APP_ID")
# The Feishu app's secret.
FAULTBOOK_FEISHU_APP_SECRET = environment.text("FAULTBOOK_FEISHU_APP_SECRET")
# The open platform's address, for Lark or a private Feishu; empty for the public Feishu.
FAULTBOOK_FEISHU_URL = environment.address("FAULTBOOK_FEISHU_URL")
# The DingTalk app's client ID, for `bot dingtalk`.
FAULTBOOK_DINGTALK_CLIENT_ID = environment.text("FAULTBOOK_DINGTALK_CLIENT_ID")
# The DingTalk app's client secret.
FAULTBOOK_DINGTALK_CLIENT_SECRET = environment.text("FAULTBOOK_DINGTALK_CLIENT_SECRET")
# The open platform's address, for a private DingTalk; empty for the public one.
FAULTBOOK_DINGTALK_URL = environment.address("FAULTBOOK_DINGTALK_URL")
# The WeCom intelligent robot's bot ID, for `bot wecom`.
FAULTBOOK_WECOM_BOT_ID = environment.text("FAULTBOOK_WECOM_BOT_ID")
# The WeCom robot's secret.
FAULTBOOK_WECOM_SECRET = environment.text("FAULTBOOK_WECOM_SECRET")
# The long connection's wss:// address, for a private WeCom; empty for the public one.
FAULTBOOK_WECOM_URL = environment.text("FAULTBOOK_WECOM_URL")
# The ids of the people and chats that each bot answers. With none, a bot answers everyone
# while the portal is open, and nobody once it needs a login.
FAULTBOOK_SLACK_ALLOWED = environment.items("FAULTBOOK_SLACK_ALLOWED")
FAULTBOOK_MATTERMOST_ALLOWED = environment.items("FAULTBOOK_MATTERMOST_ALLOWED")
FAULTBOOK_FEISHU_ALLOWED = environment.items("FAULTBOOK_FEISHU_ALLOWED")
FAULTBOOK_DINGTALK_ALLOWED = environment.items("FAULTBOOK_DINGTALK_ALLOWED")
FAULTBOOK_WECOM_ALLOWED = environment.items("FAULTBOOK_WECOM_ALLOWED")

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["kb.api.authentication.KeyOrSession"],
    "DEFAULT_PARSER_CLASSES": ["kb.api.bodies.JsonParser", "kb.api.bodies.UnlabelledJsonParser"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "kb.api.errors.handle",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Faultbook",
    "DESCRIPTION": "Send a log, get the known case, the deciding lines and whether the fix fits.",
    "VERSION": kb.__version__,
    "TAGS": [{"name": name} for name in ("match", "lookup", "search", "cases", "codes")],
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    # Enumerations read better in place than as components of their own.
    "POSTPROCESSING_HOOKS": [],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
}
