"""Where the data is."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_dir

from kb.operations.private_files import make_private_database, make_private_folder
from kb.operations.secret_key import stored_key
from portal.settings import environment

# The folder for the database, the search index and the secret key.
FAULTBOOK_DATA = (
    Path(environment.text("FAULTBOOK_DATA", user_data_dir("faultbook"))).expanduser().resolve()
)
# The same on every web node; one machine makes its own.
FAULTBOOK_SECRET_KEY = environment.text("FAULTBOOK_SECRET_KEY")
# postgres://user:password@host/name, or empty for SQLite.
FAULTBOOK_DATABASE_URL = environment.text("FAULTBOOK_DATABASE_URL")
# OpenSearch's address, or empty for Whoosh.
FAULTBOOK_SEARCH_URL = environment.address("FAULTBOOK_SEARCH_URL")
# How long a save waits for another writer.
FAULTBOOK_LOCK_SECONDS = environment.positive_number("FAULTBOOK_LOCK_SECONDS", 30)


def _require_extra(setting: str, module: str, extra: str) -> None:
    if not find_spec(module):
        raise ImproperlyConfigured(f"{setting} needs Faultbook installed with its [{extra}] extra.")


def _prepare_folder() -> str:
    """Return the secret key."""
    try:
        make_private_folder(FAULTBOOK_DATA)
        if not FAULTBOOK_DATABASE_URL:
            make_private_database(FAULTBOOK_DATA / "faultbook.sqlite3")
            make_private_database(FAULTBOOK_DATA / "counters.sqlite3")
        if not FAULTBOOK_SEARCH_URL:
            (FAULTBOOK_DATA / "index").mkdir(mode=0o700, exist_ok=True)
        return FAULTBOOK_SECRET_KEY or stored_key(FAULTBOOK_DATA)
    except OSError as error:
        raise ImproperlyConfigured(
            f"FAULTBOOK_DATA must be a folder that this user can write to: {error}."
        ) from error


def _sqlite() -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": FAULTBOOK_DATA / "faultbook.sqlite3",
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": FAULTBOOK_LOCK_SECONDS,
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-8000;"
                # What is withdrawn or has expired must not linger in the file's free pages.
                "PRAGMA secure_delete=ON;"
                # After a large import the write-ahead log shrinks again.
                f"PRAGMA journal_size_limit={64 * 2**20}"
            ),
        },
    }


def _postgresql(url: str) -> dict[str, Any]:
    # The address holds a password, so the message does not repeat it.
    wrong = ImproperlyConfigured(
        "FAULTBOOK_DATABASE_URL must look like postgres://user:password@host:5432/name."
    )
    if not url.startswith(("postgres://", "postgresql://")):
        raise wrong
    try:
        database: dict[str, Any] = environ.Env.db_url_config(url)
    except ValueError:
        raise wrong from None
    if not database.get("NAME"):
        raise wrong
    _require_extra("FAULTBOOK_DATABASE_URL", "psycopg", "postgres")
    options = {"connect_timeout": 5} | database.get("OPTIONS", {})
    engine = "kb.operations.postgresql"
    return database | {"ENGINE": engine, "OPTIONS": options, "CONN_HEALTH_CHECKS": True}


if 0 < len(FAULTBOOK_SECRET_KEY) < 50:
    raise ImproperlyConfigured("FAULTBOOK_SECRET_KEY must have at least 50 random characters.")
if FAULTBOOK_SEARCH_URL:
    _require_extra("FAULTBOOK_SEARCH_URL", "opensearchpy", "opensearch")

SECRET_KEY = _prepare_folder()
DATABASES = {
    "default": {"CONN_MAX_AGE": None}
    | (_postgresql(FAULTBOOK_DATABASE_URL) if FAULTBOOK_DATABASE_URL else _sqlite())
}
