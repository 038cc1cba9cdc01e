"""How the portal faces the network."""

import re
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from portal.settings import environment

# The address that people use, with its path prefix if it has one.
FAULTBOOK_PUBLIC_URL = environment.address("FAULTBOOK_PUBLIC_URL")
# Further host names to answer to.
FAULTBOOK_ALLOWED_HOSTS = environment.items("FAULTBOOK_ALLOWED_HOSTS")
# The proxies whose X-Forwarded-* headers are believed.
FAULTBOOK_TRUSTED_PROXIES = environment.networks("FAULTBOOK_TRUSTED_PROXIES")
# The header in which a trusted proxy names the signed-in user.
FAULTBOOK_SSO_HEADER = environment.text("FAULTBOOK_SSO_HEADER")
FAULTBOOK_REQUIRE_LOGIN = environment.flag("FAULTBOOK_REQUIRE_LOGIN", default=False)
# Django's error pages, which show settings and pasted logs.
DEBUG = environment.flag("FAULTBOOK_DEBUG", default=False)

_public = urlsplit(FAULTBOOK_PUBLIC_URL)
_is_https = _public.scheme == "https"
_public_host = f"[{_public.hostname}]" if ":" in (_public.hostname or "") else _public.hostname

# /tools/faultbook
if _public.username or not re.fullmatch(r"(/[A-Za-z0-9._~-]{1,100}){0,10}", _public.path):
    raise ImproperlyConfigured(
        "FAULTBOOK_PUBLIC_URL must have no user name, and a path of letters, digits and -._~."
    )
for _host in FAULTBOOK_ALLOWED_HOSTS:
    # .example.org, [fd00::1]
    if not re.fullmatch(r"\*|[A-Za-z0-9.-]{1,253}|\[[0-9A-Fa-f:.]{2,45}\]", _host):
        raise ImproperlyConfigured(
            f"FAULTBOOK_ALLOWED_HOSTS must list host names with no scheme or port, not {_host!r}."
        )
# X-Forwarded-User; the server drops headers with an underscore, which could pass for a hyphen.
if not re.fullmatch(r"[A-Za-z0-9-]{0,100}", FAULTBOOK_SSO_HEADER):
    raise ImproperlyConfigured("FAULTBOOK_SSO_HEADER must be a name such as X-Forwarded-User.")
if FAULTBOOK_SSO_HEADER and not FAULTBOOK_TRUSTED_PROXIES:
    raise ImproperlyConfigured(
        "FAULTBOOK_SSO_HEADER needs FAULTBOOK_TRUSTED_PROXIES, or anyone could send that header."
    )

# `serve` adds the machine's own names and addresses when it listens beyond loopback.
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *FAULTBOOK_ALLOWED_HOSTS]
ALLOWED_HOSTS += [_public_host] if _public_host else []
CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"] if _public_host else []

FORCE_SCRIPT_NAME = _public.path or None
STATIC_URL = f"{_public.path}/static/"
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = LANGUAGE_COOKIE_PATH = _public.path or "/"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = _is_https

# Only a trusted proxy can say that a request came by TLS; without one a redirect would loop.
SECURE_SSL_REDIRECT = _is_https and bool(FAULTBOOK_TRUSTED_PROXIES)
SECURE_SSL_HOST = _public.netloc or None
SECURE_REDIRECT_EXEMPT = [r"(^|/)(healthz|readyz|metrics)$"]
# For how long browsers must use only TLS for the public host.
SECURE_HSTS_SECONDS = environment.positive_number("FAULTBOOK_HSTS_SECONDS", 0)
# These two bind other sites, and for months, so only the domain's owner can choose them.
SECURE_HSTS_INCLUDE_SUBDOMAINS = environment.flag("FAULTBOOK_HSTS_SUBDOMAINS", default=False)
SECURE_HSTS_PRELOAD = environment.flag("FAULTBOOK_HSTS_PRELOAD", default=False)
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]  # which ask for both
if (SECURE_HSTS_INCLUDE_SUBDOMAINS or SECURE_HSTS_PRELOAD) and not SECURE_HSTS_SECONDS:
    raise ImproperlyConfigured(
        "FAULTBOOK_HSTS_SUBDOMAINS and FAULTBOOK_HSTS_PRELOAD need FAULTBOOK_HSTS_SECONDS."
    )
