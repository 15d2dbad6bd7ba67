"""A viewer written from docs/programming/protocol.md alone."""

import contextlib
import json
import time
from collections import Counter

import simple_websocket
from wsproto.utilities import LocalProtocolError

# What a send can raise, by how far the client's reader has got with the server's closing.
_CLOSED = simple_websocket.ConnectionClosed, LocalProtocolError, OSError


def decode(frame):
    """A frame's header, and its records as (index, ago, cells within the tile)."""
    at = 2 + int.from_bytes(frame[:2], "little")
    header, records = json.loads(frame[2:at]), []
    while at < len(frame):
        index, ago = int.from_bytes(frame[at : at + 2], "little"), frame[at + 2]
        rows, cells = int.from_bytes(frame[at + 3 : at + 11], "little"), set()
        at += 11
        for y in (y for y in range(64) if rows >> y & 1):
            present, at = [byte for byte in range(8) if frame[at] >> byte & 1], at + 1
            for byte in present:
                cells |= {(8 * byte + bit, y) for bit in range(8) if frame[at] >> bit & 1}
                at += 1
        records.append((index, ago, cells))
    return header, records


class Client(simple_websocket.Client):
    def handshake(self):
        """A byte at a time: the library overlooks a frame that arrives with the handshake."""
        usual, self.receive_bytes = self.receive_bytes, 1
        self.host = f"{self.host}:{self.port}"  # for the header, in which it leaves the port out
        super().handshake()
        self.receive_bytes = usual


class Viewer:
    def __init__(self, site, identifier=None, tiles=(-1, -1, 2, 2), headers=None, query="", **view):
        path = f"/s/{identifier}/socket{query}" if identifier else f"/socket{query}"
        url = site.url.replace("http", "ws") + path
        self.socket = Client.connect(url, headers=headers)
        self.acknowledges = True
        self.raw, self.frames, self.messages, self.tiles = [], [], [], {}
        self.layers = {}
        with contextlib.suppress(*_CLOSED):
            self.send("view", **{"zoom": 0, "tiles": tiles} | view)

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def ask(self, kind, **fields):
        identifier = fields.pop("id", f"{id(self)}-{time.monotonic_ns()}")
        seen = len(self.messages)
        self.send(kind, id=identifier, **fields)
        return self.until(lambda: [m for m in self.messages[seen:] if m.get("id") == identifier])[0]

    def until(self, check, seconds=20):
        deadline = time.monotonic() + seconds
        while not (result := check()):
            assert time.monotonic() < deadline, f"timed out; last heard {self.messages[-3:]}"
            self.take()
        return result

    def latest(self, kind):
        return next((m for m in reversed(self.messages) if m["type"] == kind), {})

    def closing(self):
        """Waits for the server to close the socket, and gives its code and reason."""
        with contextlib.suppress(simple_websocket.ConnectionClosed):
            self.until(lambda: False)
        return self.socket.close_reason, self.socket.close_message

    @property
    def generation(self):
        return int(self.frames[-1][0]["generation"]) if self.frames else -1

    @property
    def cells(self):
        return {(64 * i + x, 64 * j + y) for (i, j), tile in self.tiles.items() for x, y in tile}

    @property
    def states(self):
        more = Counter()
        for (bit, i, j), tile in self.layers.items():
            more.update({(64 * i + x, 64 * j + y): 1 << bit for x, y in tile})
        return {cell: 1 + more[cell] for cell in self.cells | set(more)}

    def take(self):
        data = self.socket.receive(0.05)
        if data is None:
            return
        self.raw.append(data)
        if isinstance(data, str):
            self.messages.append(json.loads(data))
            return
        header, records = decode(data)
        self.frames.append((header, records))
        left, top, columns, rows = map(int, header["tiles"])
        places = [(left + i, top + j) for j in range(rows) for i in range(columns)]
        self.tiles = {at: set() if header["fresh"] else self.tiles.get(at, set()) for at in places}
        self.tiles |= {places[index]: cells for index, ago, cells in records if not ago}
        self.layers = ({} if header["fresh"] else self.layers) | {
            (ago - 128, *places[index]): cells for index, ago, cells in records if ago >= 128
        }
        if self.acknowledges:
            with contextlib.suppress(*_CLOSED):
                self.send("seen", frames=len(self.frames))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.suppress(*_CLOSED):
            self.socket.close()
