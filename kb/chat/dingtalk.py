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
from kb.chat.bot import TIMEOUT_SECONDS, Message, PlatformError, Responder, within_timeout
from kb.intake import check_size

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
        self._responder.receive(data["msgId"], asker, partial(self._read, data), send)
        return stream.AckMessage.STATUS_OK, "OK"

    def _read(self, data: dict[str, Any]) -> Message:
        if data.get("msgtype") != "text":
            return self._parsed(data.get("msgtype"), data.get("content") or {})
        own = Message(data["text"]["content"])
        # A file cannot mention the bot, so in a group people quote it and mention the bot there.
        quoted = data["text"].get("repliedMsg")
        if not quoted or quoted.get("senderId") == data.get("chatbotUserId", ""):
            return own
        return own.quoting(self._parsed(quoted.get("msgType"), quoted.get("content") or {}))

    def _parsed(self, kind: str | None, content: dict[str, Any]) -> Message:
        if kind == "text":
            return Message(content.get("text", ""))
        if kind == "file" and "downloadCode" in content:
            download = partial(self._download, content["downloadCode"])
            return Message(files=[(content.get("fileName", ""), download)])
        pieces = content.get("richText", [])
        has_picture = kind == "picture" or any("text" not in each for each in pieces)
        return Message("\n".join(each.get("text", "") for each in pieces), has_picture=has_picture)

    def _download(self, code: str) -> bytes:
        # Despite its name, this asks for the address of any file.
        if not (address := within_timeout(partial(self.get_image_download_url, code))):
            raise PlatformError("DingTalk gave no address for the file.")
        data = bytearray()
        with requests.get(address, stream=True, timeout=TIMEOUT_SECONDS) as response:
            response.raise_for_status()
            for chunk in response.iter_content(2**18):
                data += chunk
                check_size(len(data))
        return bytes(data)


def _send(webhook: str, reply: str) -> None:
    """As text, since DingTalk's Markdown has no code blocks."""
    body: dict[str, Any] = {"msgtype": "text", "text": {"content": reply}}
    response = requests.post(webhook, json=body, timeout=TIMEOUT_SECONDS)
    response.raise_for_status()
    if (result := response.json()).get("errcode"):
        raise PlatformError(f"DingTalk refused the reply: {result['errcode']} {result['errmsg']}")
