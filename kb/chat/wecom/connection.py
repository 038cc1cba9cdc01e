"""The WeCom bot, on the official SDK's long connection for intelligent robots."""

import asyncio
import logging
import threading
from functools import partial
from typing import Any

import aibot
from django.conf import settings

from kb.chat.admission import Asker
from kb.chat.bot import Delivery, Responder
from kb.chat.calls import TIMEOUT_SECONDS, PlatformError
from kb.chat.downloads import download
from kb.chat.messages import Attachment, Data
from kb.chat.wecom.reading import read

logger = logging.getLogger(__name__)

_PAUSE_SECONDS = 5
_LOOK_SECONDS = 0.5


def run(responder: Responder) -> None:
    address = settings.FAULTBOOK_WECOM_URL
    if address and not address.startswith(("wss://", "ws://")):
        raise PlatformError(
            "FAULTBOOK_WECOM_URL must be an address such as wss://host.example.org."
        )
    # The SDK has no option for TLS, and trusts only public roots. A private WeCom has its own.
    if address.startswith("ws://"):
        aibot.ws._SSL_CONTEXT = None
    else:
        aibot.ws._SSL_CONTEXT.load_default_certs()
    # On a thread of its own the connection outlasts a SIGTERM, and the last replies go out.
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    asyncio.run_coroutine_threadsafe(_Bot(responder, loop).stay_connected(), loop).result()


class _Silence:
    """The SDK's messages quote whole frames. Its failures come as events too."""

    def debug(self, *_: object) -> None:
        pass

    info = warn = error = debug


class _Bot:
    def __init__(self, responder: Responder, loop: asyncio.AbstractEventLoop) -> None:
        self._responder = responder
        self._loop = loop
        self._client: Any = None
        self._is_subscribed = asyncio.Event()
        self._was_subscribed = False
        self._refusal = ""
        self._is_replaced = False

    async def stay_connected(self) -> None:
        """The SDK does not reconnect after an orderly close, nor after missed heartbeats."""
        while True:
            await self._connect()
            while self._client.is_connected and not self._refusal:
                await asyncio.sleep(_LOOK_SECONDS)
            self._is_subscribed.clear()
            self._client.disconnect()
            if self._is_replaced:
                raise PlatformError("Another process has connected as this WeCom robot.")
            if self._refusal and not self._was_subscribed:
                raise PlatformError(f"WeCom refused the robot. {self._refusal}")
            logger.warning("Connecting to WeCom afresh. %s", self._refusal)
            await asyncio.sleep(_PAUSE_SECONDS)

    async def _connect(self) -> None:
        options = aibot.WSClientOptions(
            settings.FAULTBOOK_WECOM_BOT_ID,
            settings.FAULTBOOK_WECOM_SECRET,
            max_reconnect_attempts=0,
            ws_url=settings.FAULTBOOK_WECOM_URL,
            logger=_Silence(),
        )
        self._client, self._refusal = aibot.WSClient(options), ""
        self._client.on("authenticated", self._on_subscribed)
        self._client.on("error", self._on_error)
        self._client.on("event.disconnected_event", self._on_replaced)
        self._client.on("message", self._receive)
        await self._client.connect()

    def _on_subscribed(self) -> None:
        self._was_subscribed = True
        self._is_subscribed.set()

    def _on_error(self, error: Exception) -> None:
        if str(error).startswith("Authentication failed"):
            self._refusal = str(error)
        elif isinstance(error, OSError):
            logger.warning("WeCom cannot be reached: %s", error)

    def _on_replaced(self, _frame: Data) -> None:
        self._is_replaced = True

    def _receive(self, frame: Data) -> None:
        body = frame["body"]
        person = body.get("from", {}).get("userid", "")
        # A direct chat has no id of its own.
        asker = Asker("wecom", person, body.get("chatid") or person)
        send = partial(self._send, frame)
        self._responder.receive(
            Delivery(body["msgid"], asker, partial(read, body), _download, send, "markdown")
        )

    def _send(self, frame: Data, reply: str) -> None:
        sending = asyncio.wait_for(self._reply(frame, reply), TIMEOUT_SECONDS)
        try:
            asyncio.run_coroutine_threadsafe(sending, self._loop).result()
        except RuntimeError as error:
            raise PlatformError(f"WeCom refused the reply. {error}") from error

    async def _reply(self, frame: Data, reply: str) -> None:
        await self._is_subscribed.wait()
        await self._client.reply_stream(frame, aibot.generate_req_id("stream"), reply, finish=True)


def _download(attachment: Attachment, room: int) -> tuple[str, bytes]:
    name, data = download(attachment.key, room)
    for key in attachment.more_keys:
        data = aibot.decrypt_file(data, key)
    return name, data
