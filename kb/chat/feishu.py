"""The Feishu (Lark) bot, on the official SDK's long connection."""

import asyncio
import json
import logging
import re
import time
from functools import cached_property, partial
from typing import Any

import lark_oapi as lark
from django.conf import settings
from lark_oapi.api.im import v1 as im
from lark_oapi.ws.client import loop
from lark_oapi.ws.exception import ClientException

from kb.chat.admission import Asker
from kb.chat.bot import TIMEOUT_SECONDS, Message, PlatformError, Responder, within_timeout

logger = logging.getLogger(__name__)

_PAUSE_SECONDS = 5
_MENTION = re.compile(r"@_(?:user_\d{1,4}|all)\b", re.ASCII)  # @_user_1


def run(responder: Responder) -> None:
    app = (settings.FAULTBOOK_FEISHU_APP_ID, settings.FAULTBOOK_FEISHU_APP_SECRET)
    domain = settings.FAULTBOOK_FEISHU_URL or lark.FEISHU_DOMAIN
    client = lark.Client.builder().app_id(app[0]).app_secret(app[1]).domain(domain)
    bot = _Bot(client.timeout(TIMEOUT_SECONDS).build(), responder)
    events = lark.EventDispatcherHandler.builder("", "")
    handler = events.register_p2_im_message_receive_v1(bot.receive).build()
    # When the SDK gives up reconnecting, its task dies and the process would idle for ever.
    loop.set_exception_handler(lambda _loop, context: "exception" in context and loop.stop())
    is_first_try = True
    while True:
        try:
            # At INFO the SDK prints the socket's address, which holds a ticket.
            _Connection(*app, lark.LogLevel.WARNING, handler, domain).start()
        except ClientException as error:
            if is_first_try:
                raise PlatformError(f"Feishu refused the app: {error}") from error
        except Exception as error:
            logger.warning("Connecting to Feishu afresh, after %s.", type(error).__name__)
        is_first_try = False
        _cancel_tasks()
        time.sleep(_PAUSE_SECONDS)


def _cancel_tasks() -> None:
    if tasks := asyncio.all_tasks(loop):
        for task in tasks:
            task.cancel()
        loop.run_until_complete(asyncio.wait(tasks))


class _Connection(lark.ws.Client):  # type: ignore[misc]
    def _get_conn_url(self) -> str:
        return str(within_timeout(super()._get_conn_url))


class _Bot:
    def __init__(self, client: Any, responder: Responder) -> None:
        self._client = client
        self._api = client.im.v1
        self._responder = responder

    def receive(self, data: Any) -> None:
        message = data.event.message
        # With the right to read a group's messages, the bot is sent every one of them.
        mentioned = (each.id.open_id for each in message.mentions or [])
        is_addressed = message.chat_type == "p2p" or self._own_id in mentioned
        if is_addressed and data.event.sender.sender_type == "user":
            # A redelivery may come under a new event_id, but keeps the message's own.
            send = partial(self._send, message.message_id)
            ids = data.event.sender.sender_id or im.UserId()
            asker = Asker("feishu", ids.open_id, message.chat_id, (ids.user_id, ids.union_id))
            self._responder.receive(message.message_id, asker, partial(self._read, message), send)

    @cached_property
    def _own_id(self) -> str:
        request = lark.BaseRequest.builder().http_method(lark.HttpMethod.GET)
        request = request.uri("/open-apis/bot/v3/info").token_types({lark.AccessTokenType.TENANT})
        response = _checked(self._client.request(request.build()), "the bot's own details")
        return str(json.loads(response.raw.content)["bot"]["open_id"])

    def _read(self, message: Any) -> Message:
        own = self._parsed(message.message_id, message.message_type, message.content)
        if own.files or not message.parent_id:
            return own
        # A file cannot mention the bot, so in a group people reply to it and mention the bot there.
        request = im.GetMessageRequest.builder().message_id(message.parent_id).build()
        try:
            parent = _checked(self._api.message.get(request), "the quoted message").data.items[0]
        except PlatformError as error:
            logger.warning("%s", error)
            return own
        if parent.sender and parent.sender.sender_type != "user":
            return own  # the bot's own reply is no log
        return own.quoting(self._parsed(parent.message_id, parent.msg_type, parent.body.content))

    def _parsed(self, message_id: str, kind: str, content: str) -> Message:
        if kind not in ("file", "post", "text"):
            return Message(has_picture=kind == "image")
        body = json.loads(content)
        if kind == "file":
            download = partial(self._download, message_id, body["file_key"])
            return Message(files=[(body.get("file_name", ""), download)])
        if kind == "text":
            return Message(_MENTION.sub("", body["text"]))
        rows = body.get("content", [])
        lines = ("".join(each.get("text", "") for each in row) for row in rows)
        has_picture = any(each.get("tag") == "img" for row in rows for each in row)
        return Message("\n".join([body.get("title") or "", *lines]), has_picture=has_picture)

    def _download(self, message_id: str, key: str) -> bytes:
        request = im.GetMessageResourceRequest.builder().message_id(message_id).file_key(key)
        response = self._api.message_resource.get(request.type("file").build())
        return bytes(_checked(response, "the file").file.getvalue())

    def _send(self, message_id: str, reply: str) -> None:
        content = json.dumps({"text": reply}, ensure_ascii=False)
        body = im.ReplyMessageRequestBody.builder().msg_type("text").content(content).build()
        request = im.ReplyMessageRequest.builder().message_id(message_id).request_body(body)
        _checked(self._api.message.reply(request.build()), "the reply")


def _checked(response: Any, subject: str) -> Any:
    if not response.success():
        raise PlatformError(f"Feishu refused {subject}: {response.code} {response.msg}")
    return response
