from concurrent.futures import ThreadPoolExecutor

import pytest

from kb.chat.calls import PlatformError

aibot = pytest.importorskip("aibot", reason="The wecom extra is not installed")

from kb.chat.wecom.connection import run  # noqa: E402
from tests.chat.platforms import PATIENCE  # noqa: E402
from tests.chat.wecom.stand_in import WeCom  # noqa: E402


@pytest.fixture
def wecom(settings, monkeypatch):
    monkeypatch.setattr(aibot.ws, "_SSL_CONTEXT", aibot.ws._SSL_CONTEXT)
    with WeCom() as platform:
        for name, value in platform.settings.items():
            setattr(settings, f"FAULTBOOK_{name}", value)
        yield platform


def test_a_wrong_secret_stops_the_start(wecom, settings):
    settings.FAULTBOOK_WECOM_SECRET = "wrong"

    with pytest.raises(PlatformError, match="invalid secret"):
        run(None)


def test_a_bot_that_is_replaced_stops_and_does_not_take_the_connection_back(wecom):
    running = ThreadPoolExecutor(1).submit(run, None)
    wecom.await_connection()

    wecom.replace_connection()

    assert "Another process" in str(running.exception(PATIENCE))


def test_an_address_of_another_kind_is_refused(wecom, settings):
    settings.FAULTBOOK_WECOM_URL = wecom.address

    with pytest.raises(PlatformError, match="FAULTBOOK_WECOM_URL"):
        run(None)
