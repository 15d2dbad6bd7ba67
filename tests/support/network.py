"""A loopback relay to a server, which lags, stalls, goes silent or is cut as a network does."""

import socket
import threading
import time
from contextlib import suppress


class Network:
    def __init__(self, server):
        self._target, self._listener = server.port, socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self._sockets, self._is_cut, self._loses = [], False, set()
        self.delay, self._flows = 0, threading.Event()
        self._flows.set()
        threading.Thread(target=self._accept, daemon=True).start()

    def url_of(self, session):
        return f"{self.url}/s/{session['id']}"

    def silence(self, directions=("up", "down")):
        """Connections stay open, and what is sent on them is lost."""
        self._loses = set(directions)

    def stall(self):
        """Connections stay open, and what is sent on them arrives once they are mended."""
        self._flows.clear()

    def cut(self):
        self._is_cut = True
        while self._sockets:
            with suppress(OSError), self._sockets.pop() as end:
                end.shutdown(socket.SHUT_RDWR)

    def mend(self):
        if self._loses:
            self.cut()
        self._is_cut, self._loses = False, set()
        self._flows.set()

    def _accept(self):
        with suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                if self._is_cut:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self._target))
                self._sockets += [near, far]
                for route in ((near, far, "up"), (far, near, "down")):
                    threading.Thread(target=self._relay, args=route, daemon=True).start()

    def _relay(self, source, sink, direction):
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65_536):
                time.sleep(self.delay)
                self._flows.wait()
                if direction not in self._loses:
                    sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self._flows.set()
        self.cut()
