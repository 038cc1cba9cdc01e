"""The pages for readers."""

import re

from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from portal.settings import environment

# Days for which the link to a shared result works.
FAULTBOOK_SHARE_DAYS = environment.positive_number("FAULTBOOK_SHARE_DAYS", 30)
# Origins that may show a case's card in a frame, such as https://wiki.example.org.
FAULTBOOK_EMBED_ORIGINS = [
    origin.rstrip("/") for origin in environment.items("FAULTBOOK_EMBED_ORIGINS")
]

for _origin in FAULTBOOK_EMBED_ORIGINS:
    # https://*.example.org:8443
    if not re.fullmatch(r"https?://(\*\.)?[A-Za-z0-9.-]{1,253}(:\d{1,5})?", _origin):
        raise ImproperlyConfigured(
            "FAULTBOOK_EMBED_ORIGINS must list origins such as https://wiki.example.org, "
            f"not {_origin!r}."
        )

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF, "data:"],
        "connect-src": [SELF],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

# kb.intake holds the real limit; Django's must leave it room, also for macOS's `._` twins.
DATA_UPLOAD_MAX_NUMBER_FILES = 10_000
FILE_UPLOAD_HANDLERS = ["kb.intake.spooling.SpoolingUploadHandler"]

CSRF_FAILURE_VIEW = "kb.web.views.errors.csrf_failure"
