"""A stand-in for Feishu on loopback, speaking what its SDK speaks."""

import json

from aiohttp import web

from tests.chat.platforms import SECRET, Platform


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
        self._earlier, self._held = {}, {}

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
        self.send(id, "image", {"image_key": "picture"})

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

    def forward_file(self, id, name):
        content = json.dumps({"file_key": name, "file_name": name})
        held = {"message_id": "om_1", "upper_message_id": id, "msg_type": "file"}
        self._earlier[id] = {"message_id": id, "msg_type": "merge_forward"}
        self._held[id] = [held | {"body": {"content": content}}]
        self.send(id, "merge_forward", "Merged and Forwarded Message")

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
        id = request.match_info["id"]
        items = [self._earlier[id], *self._held.get(id, ())]
        return web.json_response({"code": 0, "data": {"items": items}})

    async def _serve_file(self, request):
        assert request.headers["Authorization"] == "Bearer t-1"
        assert request.query["type"] == ("image" if "picture" in request.path else "file")
        return await super()._serve_file(request)

    async def _reply(self, request):
        assert request.headers["Authorization"] == "Bearer t-1"
        content = json.loads((await request.json())["content"])
        self.replies.put((request.match_info["id"], content["text"]))
        return web.json_response({"code": 0, "data": {}})
