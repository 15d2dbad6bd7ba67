"""A teacher who uses the API, and a wall written from docs/protocol.md alone."""

import base64
import json

from tests.support.viewer import Client, Viewer

SEED = {"type": "seed", "box": 3, "generations": 100}


class Teacher:
    def __init__(self, site, pattern=b""):
        self.site, self.source = site, site.create(pattern)
        status, self.made = site.request("/api/classes", {"source": self.source["id"]})
        assert status == 201, self.made
        self.id, self.code = self.made["id"], self.made["code"]

    def ask(self, method, route="", **fields):
        body = fields or (b"" if method == "POST" else None)
        return self.site.request(f"/api/classes/{self.id}{route}", body, method)

    def change(self, **changes):
        assert self.ask("PATCH", **changes)[0] == 204

    def hand_out(self, **handout):
        status, refusal = self.ask("POST", "/handouts", **handout)
        assert status == 204, refusal

    def try_to_join(self, name, token=None, code=None, **options):
        asked = {"code": code or self.code, "name": name, "token": token or f"token of {name}"}
        return self.site.request("/api/classes/join", asked, **options)

    def join(self, name, token=None, code=None):
        status, state = self.try_to_join(name, token, code)
        assert status == 200, state
        return state

    @property
    def pupils(self):
        return self.ask("GET")[1]["pupils"]


def turn_to(site, board, handout):
    status, state = site.request(f"/api/sessions/{board['id']}/handouts/{handout}", b"")
    assert status == 200, state
    return state


class Wall(Viewer):
    def __init__(self, site, identifier, handout=1):
        self.socket = Client.connect(f"{site.url.replace('http', 'ws')}/class/{identifier}/socket")
        self.messages, self.miniatures, self.handout, self.seen = [], {}, handout, 0
        self.acknowledges = True

    def take(self):
        if (text := self.socket.receive(0.05)) is None:
            return
        self.messages.append(message := json.loads(text))
        if message["type"] == "miniatures":
            self.miniatures |= {one["watch_id"]: one for one in message["boards"]}
            self.seen = message["number"] if self.acknowledges else self.seen
        if message["type"] != "beat":
            self.socket.send(json.dumps({"seen": self.seen, "handout": self.handout}))

    @property
    def presence(self):
        return {one["name"]: one["presence"] for one in self.latest("class").get("pupils", [])}

    def generation_of(self, board):
        return int(self.miniatures.get(board["watch_id"], {}).get("generation", -1))

    def shape_of(self, board):
        """The lit pixels, counted from their top left."""
        if not (miniature := self.miniatures.get(board["watch_id"])):
            return None
        bits = int.from_bytes(base64.b64decode(miniature["bits"]), "little")
        lit = [divmod(n, miniature["width"]) for n in range(bits.bit_length()) if bits >> n & 1]
        return shape({(x, y) for y, x in lit})


def shape(cells):
    left, top = (min((cell[axis] for cell in cells), default=0) for axis in (0, 1))
    return {(x - left, y - top) for x, y in cells}
