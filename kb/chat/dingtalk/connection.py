"""The DingTalk bot, on the official SDK's Stream connection."""

import asyncio
import logging
from functools import partial
from typing import Any

import dingtalk_stream as stream
import requests
import websockets.exceptions  # noqa: F401  (the SDK names this module without importing it)
from django.conf import settings

from kb.chat.admission import Asker
from kb.chat.bot import Delivery, Responder
from kb.chat.calls import TIMEOUT_SECONDS, PlatformError, within_timeout
from kb.chat.dingtalk.reading import read
from kb.chat.downloads import download
from kb.chat.messages import Attachment

# At INFO the SDK prints the connection's ticket.
logger = logging.getLogger(__name__)
logger.setLevel(logging.WARNING)


def run(responder: Responder) -> None:
    credential = stream.Credential(
        settings.FAULTBOOK_DINGTALK_CLIENT_ID, settings.FAULTBOOK_DINGTALK_CLIENT_SECRET
    )
    client = _Client(credential, logger)
    client.register_callback_handler(stream.ChatbotMessage.TOPIC, _Bot(responder))
    # The SDK swallows the cancellation with which asyncio.run() would stop it.
    asyncio.new_event_loop().run_until_complete(client.start())


class _Client(stream.DingTalkStreamClient):  # type: ignore[misc]
    def open_connection(self) -> Any:
        try:
            return within_timeout(super().open_connection)
        except TimeoutError:
            return None  # as the SDK does for any failure, and then it tries again

    def get_host_ip(self) -> str:
        """The SDK finds this optional detail by pointing a socket at a public resolver."""
        return ""


class _Bot(stream.ChatbotHandler):  # type: ignore[misc]
    def __init__(self, responder: Responder) -> None:
        super().__init__()
        self._responder = responder

    async def process(self, callback: Any) -> tuple[int, str]:
        data = callback.data
        send = partial(_send, data["sessionWebhook"])
        # Only the organisation's own members have a staff id.
        sender = data.get("senderId", "")
        person = data.get("senderStaffId") or sender
        asker = Asker("dingtalk", person, data.get("conversationId", ""), (sender,))
        delivery = Delivery(data["msgId"], asker, partial(read, data), self._download, send)
        self._responder.receive(delivery)
        return stream.AckMessage.STATUS_OK, "OK"

    def _download(self, attachment: Attachment, room: int) -> tuple[str, bytes]:
        # Despite its name, this asks for the address of any file.
        if not (address := within_timeout(partial(self.get_image_download_url, attachment.key))):
            raise PlatformError("DingTalk gave no address for the file.")
        return "", download(address, room)[1]


def _send(webhook: str, reply: str) -> None:
    """As text, since DingTalk's Markdown has no code blocks."""
    body: dict[str, Any] = {"msgtype": "text", "text": {"content": reply}}
    response = requests.post(webhook, json=body, timeout=TIMEOUT_SECONDS)
    response.raise_for_status()
    if (result := response.json()).get("errcode"):
        raise PlatformError(f"DingTalk refused the reply: {result['errcode']} {result['errmsg']}")
