"""Stand-ins for Feishu and DingTalk on loopback, speaking what their SDKs speak."""

import asyncio
import json
import queue
import socket
import threading

from aiohttp import web

PATIENCE = 120  # seconds; it only ends a hang
SECRET = "an-app-secret"


class Platform:
    def __init__(self):
        self.replies, self.acknowledgements, self._sockets = (queue.Queue() for _ in range(3))
        self.files = {}
        self.person, self.chat = (
            "ou_member",
            "oc_elsewhere",
        )  # who sends the next message, and where
        self.fetches = 0  # of files and quoted messages
        self.refusals = 0  # how many of the next connections to refuse
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self._loop = asyncio.new_event_loop()

    def __enter__(self):
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        application = web.Application()
        application.add_routes([web.get("/socket", self._serve_socket), *self.routes()])
        self._runner = web.AppRunner(application, shutdown_timeout=0.1)
        self._call(self._runner.setup())
        self._call(web.SockSite(self._runner, self._listener).start())
        return self

    def __exit__(self, *_):
        self._call(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)

    def await_connection(self):
        self._socket, self._transport = self._sockets.get(timeout=PATIENCE)

    def drop_connection(self):
        self._loop.call_soon_threadsafe(self._transport.abort)

    def deliver(self, frame):
        send = self._socket.send_bytes if isinstance(frame, bytes) else self._socket.send_json
        self._call(send(frame))
        self.acknowledgements.get(timeout=PATIENCE)

    def reply(self):
        """The message that was answered, and the text."""
        return self.replies.get(timeout=PATIENCE)

    def _call(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(PATIENCE)

    async def _serve_socket(self, request):
        connection = web.WebSocketResponse()
        await connection.prepare(request)
        self._sockets.put((connection, request.transport))
        async for message in connection:
            data = message.data.encode() if isinstance(message.data, str) else message.data
            if b'"code": 200' in data:
                self.acknowledgements.put(data)
        return connection

    async def _serve_file(self, request):
        self.fetches += 1
        if request.match_info["key"] not in self.files:
            return web.json_response({"code": 234003, "msg": "File not in msg."}, status=400)
        return web.Response(body=self.files[request.match_info["key"]])


def _field(number, value):
    """One field of a Protocol Buffers message."""
    size = value if isinstance(value, int) else len(value)
    groups = [size >> shift & 0x7F for shift in range(0, max(1, size.bit_length()), 7)]
    varint = bytes([*(group | 0x80 for group in groups[:-1]), groups[-1]])
    if isinstance(value, int):
        return bytes([number << 3]) + varint
    return bytes([number << 3 | 2]) + varint + value


class Feishu(Platform):
    name = "feishu"

    def __init__(self):
        super().__init__()
        self.settings = {
            "FEISHU_URL": self.address,
            "FEISHU_APP_ID": "cli_a",
            "FEISHU_APP_SECRET": SECRET,
        }
        self._earlier = {}

    def routes(self):
        messages = "/open-apis/im/v1/messages/{id}"
        return [
            web.post("/callback/ws/endpoint", self._open),
            web.post("/open-apis/auth/v3/tenant_access_token/internal", self._token),
            web.get("/open-apis/bot/v3/info", self._details),
            web.get(messages, self._message),
            web.get(messages + "/resources/{key}", self._serve_file),
            web.post(messages + "/reply", self._reply),
        ]

    def say(self, id, text, to="ou_bot"):
        mentions = [{"key": "@_user_1", "id": {"open_id": to}}]
        self.send(id, "text", {"text": f"@_user_1 {text}"}, mentions=mentions, chat_type="group")

    def send_file(self, id, name):
        self.send(id, "file", {"file_key": name, "file_name": name})

    def send_picture(self, id):
        self.send(id, "image", {"image_key": "img_1"})

    def send_rich_text(self, id, words, code):
        rows = [[{"tag": "at", "user_id": "@_user_1"}, {"tag": "text", "text": words}]]
        self.send(
            id, "post", {"title": "", "content": [*rows, [{"tag": "code_block", "text": code}]]}
        )

    def quote_file(self, id, name):
        content = json.dumps({"file_key": name, "file_name": name})
        self._earlier["om_file"] = {
            "message_id": "om_file",
            "msg_type": "file",
            "sender": {"sender_type": "user"},
            "body": {"content": content},
        }
        self.send(id, "text", {"text": "@_user_1"}, parent_id="om_file")

    def send(self, id, kind, content, **fields):
        message = {"message_id": id, "chat_id": self.chat, "chat_type": "p2p", "message_type": kind}
        event = {
            "schema": "2.0",
            "header": {"event_id": f"event-{id}", "event_type": "im.message.receive_v1"},
            "event": {
                "sender": {"sender_type": "user", "sender_id": {"open_id": self.person}},
                "message": message | {"content": json.dumps(content)} | fields,
            },
        }
        headers = {"type": "event", "message_id": id, "trace_id": id, "sum": "1", "seq": "0"}
        frame = [_field(number, 1) for number in (1, 2, 3, 4)]  # ids, service, a data frame
        frame += [
            _field(5, _field(1, k.encode()) + _field(2, v.encode())) for k, v in headers.items()
        ]
        self.deliver(b"".join(frame) + _field(8, json.dumps(event).encode()))

    async def _open(self, request):
        if (await request.json())["AppSecret"] != SECRET:
            return web.json_response({"code": 1000040345, "msg": "app_id or app_secret is invalid"})
        if self.refusals:
            self.refusals -= 1
            return web.json_response({"code": 1000040350, "msg": "too many connections"})
        timing = {
            "ReconnectCount": -1,
            "ReconnectInterval": 1,
            "ReconnectNonce": 0,
            "PingInterval": 60,
        }
        address = (
            f"{self.address.replace('http', 'ws')}/socket?device_id=1&service_id=1&ticket=a-ticket"
        )
        return web.json_response({"code": 0, "data": {"URL": address, "ClientConfig": timing}})

    async def _token(self, request):
        return web.json_response({"code": 0, "tenant_access_token": "t-1", "expire": 7200})

    async def _details(self, request):
        return web.json_response({"code": 0, "bot": {"open_id": "ou_bot"}})

    async def _message(self, request):
        self.fetches += 1
        return web.json_response(
            {"code": 0, "data": {"items": [self._earlier[request.match_info["id"]]]}}
        )

    async def _reply(self, request):
        assert request.headers["Authorization"] == "Bearer t-1"
        content = json.loads((await request.json())["content"])
        self.replies.put((request.match_info["id"], content["text"]))
        return web.json_response({"code": 0, "data": {}})


class DingTalk(Platform):
    name = "dingtalk"

    def __init__(self):
        super().__init__()
        self.settings = {
            "DINGTALK_URL": self.address,
            "DINGTALK_CLIENT_ID": "ding_a",
            "DINGTALK_CLIENT_SECRET": SECRET,
        }

    def routes(self):
        return [
            web.post("/v1.0/gateway/connections/open", self._open),
            web.post("/v1.0/oauth2/accessToken", self._token),
            web.post("/v1.0/robot/messageFiles/download", self._locate),
            web.get("/files/{key}", self._serve_file),
            web.post("/session/{id}", self._reply),
        ]

    def say(self, id, text):
        self.send(id, "text", text={"content": f" {text}"})

    def send_file(self, id, name):
        self.send(id, "file", content={"downloadCode": name, "fileName": name})

    def send_picture(self, id):
        self.send(id, "picture", content={"downloadCode": "picture"})

    def send_rich_text(self, id, words, code):
        self.send(id, "richText", content={"richText": [{"text": words}, {"text": code}]})

    def quote_file(self, id, name):
        quoted = {"msgType": "file", "content": {"downloadCode": name, "fileName": name}}
        self.send(id, "text", text={"content": "", "isReplyMsg": True, "repliedMsg": quoted})

    def send(self, id, kind, **fields):
        data = {"msgId": id, "msgtype": kind, "sessionWebhook": f"{self.address}/session/{id}"}
        data |= {"senderStaffId": self.person, "conversationId": self.chat}
        headers = {"topic": "/v1.0/im/bot/messages/get", "messageId": f"frame-{id}"}
        self.deliver({"type": "CALLBACK", "headers": headers, "data": json.dumps(data | fields)})

    async def _open(self, request):
        assert (await request.json())["clientSecret"] == SECRET
        endpoint = f"{self.address.replace('http', 'ws')}/socket"
        return web.json_response({"endpoint": endpoint, "ticket": "a-ticket"})

    async def _token(self, request):
        return web.json_response({"accessToken": "t-1", "expireIn": 7200})

    async def _locate(self, request):
        self.fetches += 1
        assert request.headers["x-acs-dingtalk-access-token"] == "t-1"
        code = (await request.json())["downloadCode"]
        return web.json_response({"downloadUrl": f"{self.address}/files/{code}"})

    async def _reply(self, request):
        self.replies.put((request.match_info["id"], (await request.json())["text"]["content"]))
        return web.json_response({"errcode": 0, "errmsg": "ok"})
