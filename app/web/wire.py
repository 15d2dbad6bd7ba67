"""Everything that touches a WebSocket's real socket.

simple-websocket writes from several threads without a lock, blocks for ever on a stalled reader,
and queues incoming messages without limit. So it is handed a `Wire` in place of the socket.
"""

import selectors
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from simple_websocket import ConnectionClosed
from wsproto.utilities import LocalProtocolError

from app.config import MAX_COMMAND_BYTES

# Unlike epoll, poll takes no second file descriptor. Windows has only select.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)

SERVER_OPTIONS = {
    "ping_interval": 25,
    # Above the limit on commands, so that one a little too large gets an answer, not a hang-up.
    "max_message_size": 2 * MAX_COMMAND_BYTES,
    "receive_bytes": 16_384,
    "selector_class": _Selector,
}
MAX_BACKLOG = 32 * 2**20
_STALL_SECONDS = 30
_MAX_QUEUED_MESSAGES = 4
_MAX_REASON_BYTES = 120


class Wire:
    """A socket whose writes never block and never interleave."""

    def __init__(self, real: socket.socket) -> None:
        real.setblocking(False)
        with suppress(OSError):  # werkzeug's server does not set it
            real.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.is_congested: Callable[[], bool] = lambda: False
        self._real = real
        self._lock = threading.Lock()
        self._backlog = bytearray()
        self._broken = False

    def fileno(self) -> int:
        return self._real.fileno()

    def recv(self, size: int) -> bytes:
        """Leaves data in the network, where it holds the sender back, while we are behind."""
        while self.is_congested() and not self._broken:
            time.sleep(0.002)
        return self._real.recv(size)

    def sendall(self, data: bytes) -> None:
        with self._lock:
            if self._backlog:
                self._backlog += data
                if len(self._backlog) > MAX_BACKLOG:
                    self._break()
            elif (sent := self._send(data)) < len(data):
                self._backlog += data[sent:]
                threading.Thread(target=self._drain, name="drain", daemon=True).start()

    def close(self) -> None:
        """The library's reader calls this. The socket is the HTTP server's to close."""

    def hang_up(self) -> None:
        with self._lock:
            self._break()

    def _send(self, data: bytes | bytearray) -> int:
        if self._broken:
            return len(data)
        try:
            return self._real.send(data)
        except BlockingIOError:
            return 0
        except OSError:
            self._break()
            return len(data)

    def _drain(self) -> None:
        """A slow reader gets a thread of its own, for only as long as it is behind."""
        with suppress(OSError, ValueError), _Selector() as selector:
            selector.register(self._real, selectors.EVENT_WRITE)
            while selector.select(_STALL_SECONDS):
                with self._lock:
                    del self._backlog[: self._send(self._backlog)]
                    if not self._backlog:
                        return
        self.hang_up()

    def _break(self) -> None:
        if not self._broken:
            self._broken = True
            with suppress(OSError):
                self._real.shutdown(socket.SHUT_RDWR)
        self._backlog = bytearray()


def install_wire(environ: dict[str, Any]) -> None:
    """Call before the handshake."""
    # Deflate would compress every frame again for each viewer.
    environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)
    for name in ("gunicorn.socket", "werkzeug.socket"):
        if name in environ:
            environ[name] = Wire(environ[name])


class SocketLink:
    """A `Link` over an accepted WebSocket."""

    def __init__(self, websocket: Any) -> None:
        self._websocket, self._wire = websocket, websocket.sock
        self._wire.is_congested = lambda: len(websocket.input_buffer) > _MAX_QUEUED_MESSAGES
        self._lock = threading.Lock()
        self._closed = False

    def receive(self) -> bytes | str | None:
        """The next message, or None once either side has closed."""
        with suppress(ConnectionClosed):
            message = self._websocket.receive()
            return None if self._closed else message
        return None

    def send(self, message: bytes | str) -> None:
        with self._lock, suppress(ConnectionClosed, LocalProtocolError):
            self._websocket.send(message)

    def close(self, code: int, reason: str) -> None:
        short = reason.encode()[:_MAX_REASON_BYTES].decode(errors="ignore")
        with self._lock, suppress(ConnectionClosed, LocalProtocolError):
            self._closed = True
            self._websocket.close(code, short)
        self._websocket.event.set()

    def finish(self) -> None:
        """Wait for the peer's closing frame, then end the stream before HTTP can write to it."""
        self.close(1000, "")
        self._wire.is_congested = lambda: False
        self._websocket.thread.join(1)
        self._wire.hang_up()
        self._websocket.thread.join(1)
