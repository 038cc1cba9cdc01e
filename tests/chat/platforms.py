"""What the stand-ins for the platforms have in common."""

import asyncio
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
        self.person, self.chat = "ou_member", "oc_elsewhere"  # of the next message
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
        await self._converse(connection, request.transport)
        return connection

    async def _converse(self, connection, transport):
        self._sockets.put((connection, transport))
        async for message in connection:
            data = message.data.encode() if isinstance(message.data, str) else message.data
            if b'"code": 200' in data:
                self.acknowledgements.put(data)

    async def _serve_file(self, request):
        self.fetches += 1
        if request.match_info["key"] not in self.files:
            return web.json_response({"code": 234003, "msg": "File not in msg."}, status=400)
        return web.Response(body=self.files[request.match_info["key"]])
