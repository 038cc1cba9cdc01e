"""A stand-in for DingTalk on loopback, speaking what its SDK speaks."""

import json

from aiohttp import web

from tests.chat.platforms import SECRET, Platform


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
