"""A stand-in for WeCom on loopback, speaking what its SDK speaks."""

import base64
from urllib.parse import quote

from aiohttp import web
from cryptography.hazmat.primitives import padding
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from tests.chat.platforms import SECRET, Platform

KEY = bytes(range(32))


class WeCom(Platform):
    name = "wecom"

    def __init__(self):
        super().__init__()
        self.settings = {
            "WECOM_URL": f"{self.address.replace('http', 'ws')}/socket",
            "WECOM_BOT_ID": "aib_a",
            "WECOM_SECRET": SECRET,
        }

    def routes(self):
        return [web.get("/files/{key}", self._serve_file)]

    def drop_connection(self):
        """In good order, after which the SDK by itself would never reconnect."""
        self._call(self._socket.close())

    def replace_connection(self):
        body = {"msgtype": "event", "event": {"eventtype": "disconnected_event"}}
        self._call(self._socket.send_json({"cmd": "aibot_event_callback", "body": body}))
        self.drop_connection()

    def say(self, id, text):
        self.send(id, _text(f"@Faultbook {text}"))

    def send_file(self, id, name):
        self.send(id, self._media("file", name))

    def send_picture(self, id):
        self.send(id, self._media("image", "picture"))

    def send_rich_text(self, id, words, code):
        self.send(id, {"msgtype": "mixed", "mixed": {"msg_item": [_text(words), _text(code)]}})

    def quote_file(self, id, name):
        self.send(id, _text("@Faultbook") | {"quote": self._media("file", name)})

    def send(self, id, fields):
        body = {"msgid": id, "chatid": self.chat, "from": {"userid": self.person}} | fields
        frame = {"cmd": "aibot_msg_callback", "headers": {"req_id": id}, "body": body}
        self._call(self._socket.send_json(frame))

    def _media(self, kind, name):
        key = base64.b64encode(KEY).decode().rstrip("=")
        return {"msgtype": kind, kind: {"url": f"{self.address}/files/{name}", "aeskey": key}}

    async def _converse(self, connection, transport):
        async for message in connection:
            frame, error = message.json(), 0
            if frame["cmd"] == "aibot_subscribe" and frame["body"]["secret"] != SECRET:
                error = 853000
            elif frame["cmd"] == "aibot_respond_msg":
                assert frame["body"]["stream"]["finish"]
                self.replies.put((frame["headers"]["req_id"], frame["body"]["stream"]["content"]))
            said = {"errcode": error, "errmsg": "invalid secret" if error else "ok"}
            await connection.send_json({"headers": frame["headers"]} | said)
            if frame["cmd"] == "aibot_subscribe" and not error:
                self._sockets.put((connection, transport))

    async def _serve_file(self, request):
        response = await super()._serve_file(request)
        if response.status != 200:
            return response
        padder = padding.PKCS7(256).padder()
        cipher = Cipher(algorithms.AES(KEY), modes.CBC(KEY[:16])).encryptor()
        body = cipher.update(padder.update(response.body) + padder.finalize())
        name = f"attachment; filename*=UTF-8''{quote(request.match_info['key'])}"
        return web.Response(body=body, headers={"Content-Disposition": name})


def _text(content):
    return {"msgtype": "text", "text": {"content": content}}
