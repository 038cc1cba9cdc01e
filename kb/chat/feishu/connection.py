"""The Feishu (Lark) bot, on the official SDK's long connection."""

import asyncio
import json
import logging
import time
from contextlib import suppress
from functools import cached_property, partial
from typing import Any
from urllib.parse import quote

import lark_oapi as lark
from django.conf import settings
from lark_oapi.api.im import v1 as im
from lark_oapi.core.token import TokenManager
from lark_oapi.ws.client import loop
from lark_oapi.ws.exception import ClientException

from kb.chat.admission import Asker
from kb.chat.bot import Delivery, Responder
from kb.chat.calls import TIMEOUT_SECONDS, PlatformError, within_timeout
from kb.chat.downloads import download
from kb.chat.feishu.reading import Reader
from kb.chat.messages import Attachment, Data

logger = logging.getLogger(__name__)

_PAUSE_SECONDS = 5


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
        self._reader = Reader(self._fetch, settings.FAULTBOOK_FEISHU_APP_ID)

    def receive(self, data: Any) -> None:
        message = data.event.message
        # With the right to read a group's messages, the bot is sent every one of them.
        mentioned = (each.id.open_id for each in message.mentions or [])
        is_addressed = message.chat_type == "p2p" or self._own_id in mentioned
        if is_addressed and data.event.sender.sender_type == "user":
            # A redelivery may come under a new event_id, but keeps the message's own.
            id, ids = message.message_id, data.event.sender.sender_id or im.UserId()
            content = (message.message_type, message.content, message.parent_id or "")
            delivery = Delivery(
                id,
                Asker("feishu", ids.open_id, message.chat_id, (ids.user_id, ids.union_id)),
                partial(self._reader.read, id, *content),
                self._download,
                partial(self._send, id),
                thread=message.root_id or id,
                is_topic=bool(message.thread_id),
            )
            self._responder.receive(delivery)

    @cached_property
    def _own_id(self) -> str:
        request = lark.BaseRequest.builder().http_method(lark.HttpMethod.GET)
        request = request.uri("/open-apis/bot/v3/info").token_types({lark.AccessTokenType.TENANT})
        response = _checked(self._client.request(request.build()), "the bot's own details")
        return str(json.loads(response.raw.content)["bot"]["open_id"])

    def _fetch(self, message_id: str) -> list[Data]:
        request = im.GetMessageRequest.builder().message_id(message_id).build()
        response = _checked(self._api.message.get(request), "the message")
        return list(json.loads(response.raw.content)["data"]["items"])

    def _download(self, attachment: Attachment, room: int) -> tuple[str, bytes]:
        *holders, last = attachment.more_keys
        for message_id in holders:
            with suppress(PlatformError):
                return "", self._resource(message_id, attachment, room)
        return "", self._resource(last, attachment, room)

    def _resource(self, message_id: str, attachment: Attachment, room: int) -> bytes:
        config, kind = self._client._config, "image" if attachment.is_picture else "file"
        path = f"{quote(message_id, safe='')}/resources/{quote(attachment.key, safe='')}"
        url = f"{config.domain}/open-apis/im/v1/messages/{path}?type={kind}"
        token = TokenManager.get_self_tenant_token(config)
        return download(url, room, {"Authorization": f"Bearer {token}"})[1]

    def _send(self, message_id: str, reply: str) -> str:
        content = json.dumps({"text": reply}, ensure_ascii=False)
        body = im.ReplyMessageRequestBody.builder().msg_type("text").content(content).build()
        request = im.ReplyMessageRequest.builder().message_id(message_id).request_body(body)
        sent = _checked(self._api.message.reply(request.build()), "the reply").data
        return str((sent and sent.message_id) or "")


def _checked(response: Any, subject: str) -> Any:
    if not response.success():
        raise PlatformError(f"Feishu refused {subject}: {response.code} {response.msg}")
    return response
