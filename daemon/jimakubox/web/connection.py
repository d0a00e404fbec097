"""One page's WebSocket. Sending never waits, so a stalled page slows nobody."""

import asyncio
import contextlib
import time
from collections import deque
from collections.abc import Callable

from aiohttp import WSCloseCode, WSMsgType, web

from jimakubox.access.limits import Allowance
from jimakubox.errors import UserError
from jimakubox.web.messages import Message, encode
from jimakubox.web.refusals import reasons

MAX_MESSAGE_BYTES = 16 * 1024
# A page this far behind is cut off. It reconnects and starts again from a snapshot.
MAX_UNSENT_CHARACTERS = 512 * 1024
MESSAGE_BURST, MESSAGES_PER_SECOND = 100, 25
# Pages answer when asked. They are not left to their own timers, which a browser may slow.
BEAT_SECONDS = 1.0
BEAT, BEAT_TO_ANSWER = (encode({"type": "beat", "answer": asks}) for asks in (False, True))
EXPECTED = (WSMsgType.TEXT, WSMsgType.PING, WSMsgType.PONG)


class Connection:
    def __init__(self, request: web.Request, silence_seconds: float) -> None:
        self.request = request
        self._silence_seconds = silence_seconds
        # Compression would cost the box one pass over each message for each page. Pings
        # that aiohttp answered by itself would escape the rate limit.
        self._socket = web.WebSocketResponse(
            compress=False, autoping=False, max_msg_size=MAX_MESSAGE_BYTES, timeout=1
        )
        self._unsent: deque[str] = deque()
        self._unsent_characters = 0
        self._wake = asyncio.Event()
        self._closing = False

    def send(self, encoded: str) -> None:
        if self._closing:
            return
        if self._unsent_characters > MAX_UNSENT_CHARACTERS:
            self._abort()
        else:
            self._unsent.append(encoded)
            self._unsent_characters += len(encoded)
            self._wake.set()

    def close(self) -> None:
        """Send what is waiting, and take nothing more either way."""
        self._closing = True
        self._wake.set()

    async def accept(self) -> None:
        await self._socket.prepare(self.request)

    async def serve(self, receive: Callable[[Message], None]) -> web.WebSocketResponse:
        """Until the page leaves, falls silent or floods."""
        sender = asyncio.create_task(self._send_for_ever())
        allowance = Allowance(MESSAGE_BURST, MESSAGES_PER_SECOND, time.monotonic())
        try:
            while (frame := await self._socket.receive(self._silence_seconds)).type in EXPECTED:
                if not allowance.spend(time.monotonic()):
                    await self._refuse_flood()
                    break
                if frame.type is WSMsgType.PING:
                    await self._socket.pong(frame.data)
                elif frame.type is WSMsgType.TEXT and not self._closing:
                    self._deliver(frame.data, receive)
        except (TimeoutError, ConnectionError):
            # A closing handshake with a sleeping tablet would only wait as well.
            self._abort()
        finally:
            self._closing = True
            sender.cancel()
        return self._socket

    def _deliver(self, data: str, receive: Callable[[Message], None]) -> None:
        try:
            message = Message(data)
            if message.fields.get("type") != "beat":
                receive(message)
        except UserError as error:
            self.send(encode({"type": "refused", **reasons(error)}))

    async def _refuse_flood(self) -> None:
        try:
            async with asyncio.timeout(1):
                await self._socket.close(
                    code=WSCloseCode.POLICY_VIOLATION, message=b"Too many messages."
                )
        finally:
            self._abort()

    async def _send_for_ever(self) -> None:
        with contextlib.suppress(ConnectionError):
            while not self._closing:
                await self._wake.wait()
                self._wake.clear()
                while self._unsent:
                    encoded = self._unsent.popleft()
                    self._unsent_characters -= len(encoded)
                    await self._socket.send_str(encoded)
            await self._socket.close()

    def _abort(self) -> None:
        self._closing = True
        self._unsent.clear()
        if self.request.transport is not None:
            self.request.transport.abort()
