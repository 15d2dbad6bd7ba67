"""A WebSocket's real socket, after its handshake.

Left to itself, simple-websocket reads each socket on a thread of its own, queues without limit,
writes without a lock, and blocks for ever on a stalled peer. With hundreds of viewers its threads
also spend their time fighting for the interpreter. So one `Switchboard` thread reads every socket,
and a `Wire` takes writes from any thread without blocking.
"""

import selectors
import socket
import ssl
import struct
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from time import monotonic
from typing import Any

from wsproto import WSConnection, events
from wsproto.connection import ConnectionState
from wsproto.utilities import LocalProtocolError

from app.protocol.limits import MAX_COMMAND_BYTES
from app.session.viewer import Farewell
from engine.errors import LifeError
from engine.supervisor import Lease
from engine.words import Speaker, message_of, t

MAX_BACKLOG = 32 * 2**20
# Above the limit on commands, so that one a little too large gets an answer, not a hang-up.
MAX_MESSAGE = 2 * MAX_COMMAND_BYTES
_MAX_QUEUED, _MAX_PER_SECOND = 4, 1000
_PING_AFTER, _DEAD_AFTER = 20, 50
SWEEP_SECONDS = 1
_MAX_REASON_BYTES = 120  # a closing frame has room for these and an ellipsis
_COPIES_OF_A_MESSAGE = 3  # its parts, the whole, and what is decoded from it
_TOO_BIG = 1009
_NOT_NOW = BlockingIOError, ssl.SSLWantReadError, ssl.SSLWantWriteError
_TEXT, _BINARY = 0x81, 0x82  # the first byte of a whole message (RFC 6455, section 5.2)


def _framed(kind: int, data: bytes) -> bytes:
    if (length := len(data)) < 126:
        return struct.pack("!BB", kind, length) + data
    if length < 2**16:
        return struct.pack("!BBH", kind, 126, length) + data
    return struct.pack("!BBQ", kind, 127, length) + data


class NoReader:
    """Given to simple-websocket as its thread class, so that it starts no reader."""

    name = ""

    def __init__(self, target: object) -> None: ...

    def start(self) -> None: ...


class Wire:
    """One WebSocket. It is a `Link`: any thread may send on it or close it."""

    def __init__(
        self,
        real: socket.socket,
        protocol: WSConnection,
        review: Callable[["Wire"], None],
        language: Speaker | None = None,
    ) -> None:
        """`review` tells the switchboard that this wire's `interests` may have changed."""
        real.setblocking(False)
        with suppress(OSError):  # werkzeug's server does not set it
            real.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket, self._say = real, (language or Speaker()).say
        self._glance: Callable[[bytes | str], bool] = lambda _: False
        self._protocol, self._review = protocol, review
        self._lock = threading.Lock()
        self._backlog = bytearray()
        self._inbox: SimpleQueue[bytes | str | None] = SimpleQueue()
        self._parts: list[Any] = []
        self._size = self._this_second = 0
        self._lease, self._unread, self._in_hand = Lease(), 0, 0  # bytes of messages received
        self._heard_at = monotonic()
        self._closed = self._broken = False
        self._may_send = True  # until a closing frame has gone
        self._peer_done, self.released = threading.Event(), threading.Event()

    def send(self, message: bytes | str) -> None:
        """Framed here, since wsproto takes longer over that than the board takes to step."""
        if isinstance(message, str):
            data = _framed(_TEXT, self._say(message).encode())
        else:
            data = _framed(_BINARY, message)
        with self._lock:
            if self._may_send:
                self._queue(data)

    def close(self, code: int, reason: str) -> None:
        if len(whole := (reason := self._say(reason)).encode()) > _MAX_REASON_BYTES:
            reason = whole[:_MAX_REASON_BYTES].decode(errors="ignore") + "…"
        self._emit(events.CloseConnection(code, reason))
        self._closed = True
        self._inbox.put(None)

    @property
    def is_closed(self) -> bool:
        return self._closed or self._broken

    def listen(self, glance: Callable[[bytes | str], bool]) -> None:
        """Start reading. `glance` sees each message first, on the switchboard's thread, so it must
        be quick. It says whether it has dealt with the message; if not, `receive` gets it."""
        self._glance = glance
        self._review(self)

    def receive(self) -> bytes | str | None:
        """The next message, or None once either side has closed."""
        self._count(-self._in_hand)
        message = self._inbox.get()
        self._in_hand = len(message or "")
        if self._inbox.qsize() == _MAX_QUEUED - 1:
            self._review(self)
        return None if self._closed else message

    def finish(self) -> None:
        """Wait for the peer's closing frame, then end the stream before HTTP can write to it."""
        self.close(1000, "")
        self._review(self)
        self._peer_done.wait(1)
        self.hang_up()
        self.released.wait()
        self._lease.release()

    def hang_up(self) -> None:
        self._broken = True
        with suppress(OSError):  # a TLS socket's own method would let a racing write out in clear
            socket.socket.shutdown(self.socket, socket.SHUT_RDWR)
        self._inbox.put(None)
        self._peer_done.set()
        self._review(self)

    def _count(self, change: int) -> None:
        with self._lock:
            self._unread += change
            self._lease.resize(_COPIES_OF_A_MESSAGE * self._unread)

    def _emit(self, event: events.Event) -> None:
        with self._lock, suppress(LocalProtocolError):  # closed already
            self._queue(self._protocol.send(event))
            self._may_send = self._protocol.state is ConnectionState.OPEN

    def _queue(self, data: bytes) -> None:
        if self._backlog:
            self._backlog += data
        elif (sent := self._write(data)) < len(data):
            self._backlog += data[sent:]
            self._review(self)
        if len(self._backlog) > MAX_BACKLOG:
            self._backlog.clear()
            self.hang_up()

    def _write(self, data: bytes | bytearray) -> int:
        try:
            return len(data) if self._broken else self.socket.send(data)
        except _NOT_NOW:
            return 0
        except OSError:
            self.hang_up()
            return len(data)

    # The rest is for the switchboard's thread.

    def interests(self) -> int | None:
        """What to wait for, or None when done. Not reading is what holds a hasty sender back."""
        if self._broken:
            return None
        has_room = self._inbox.qsize() < _MAX_QUEUED and self._this_second < _MAX_PER_SECOND
        reading = selectors.EVENT_READ if has_room or self._closed else 0
        return reading | (selectors.EVENT_WRITE if self._backlog else 0)

    def flush(self) -> None:
        with self._lock:
            del self._backlog[: self._write(self._backlog)]

    def read(self) -> None:
        try:
            data = self._read(65_536 if self._parts else 4096)
        except _NOT_NOW:
            return
        except OSError:
            data = b""
        if not data:
            self.hang_up()
            return
        self._heard_at = monotonic()
        self._protocol.receive_data(data)
        for event in self._protocol.events():
            self._this_second += 1
            if isinstance(event, events.Message) and not self._closed:
                self._gather(event)
            elif isinstance(event, events.Ping):
                self._emit(event.response())
            elif isinstance(event, events.CloseConnection):
                self._emit(event.response())
                self.hang_up()

    def sweep(self, now: float) -> None:
        self._this_second, silence = 0, now - self._heard_at
        if silence > _DEAD_AFTER:
            self.hang_up()
        elif _PING_AFTER < silence <= _PING_AFTER + 2 * SWEEP_SECONDS:
            self._emit(events.Ping())

    def _read(self, size: int) -> bytes:
        if not isinstance(self.socket, ssl.SSLSocket):
            return self.socket.recv(size)
        with self._lock:  # TLS cannot read and write at once
            data = self.socket.recv(size)
            # No selector sees the rest of a record that has been decrypted.
            return data + self.socket.recv(self.socket.pending())

    def _gather(self, part: events.Message[Any]) -> None:
        self._parts.append(part.data)
        self._size += len(part.data) or 1
        try:
            self._count(len(part.data))
        except LifeError as error:
            self.close(Farewell.TRY_LATER, message_of(error))
        if self._size > MAX_MESSAGE:
            self._parts.clear()
            self.close(_TOO_BIG, t("the message is too large: the limit is 4 MB"))
        elif part.message_finished:
            message = ("" if isinstance(part.data, str) else b"").join(self._parts)
            self._parts, self._size = [], 0
            if self._glance(message):
                self._count(-len(message))
            else:
                self._inbox.put(message)
