"""A teacher who uses the API, and a wall written from docs/programming/protocol.md alone."""

import base64
import json

from tests.support.viewer import Client, Viewer

SEED = {"type": "seed", "box": 3, "generations": 100}
IN_THE_BOX = "#CXRLE Pos=-1,-1\n"


class Teacher:
    def __init__(self, site, pattern=b"", lesson=None):
        self.site, self.source = site, None if lesson else site.create(pattern)
        origin = {"lesson": lesson} if lesson else {"source": self.source["id"]}
        status, self.made = site.request("/api/classes", origin)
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


def write_lesson(site, *steps, title="Unit 1"):
    status, lesson = site.request("/api/lessons", {"title": title, "steps": steps})
    assert status == 201, lesson
    return lesson


def check(site, board, answer=None):
    body = b"" if answer is None else {"answer": answer}
    status, verdict = site.request(f"/api/sessions/{board['id']}/check", body)
    assert status == 200, verdict
    return verdict


def rle(cells):
    """One that puts the cells just where they are."""
    left, top = (min((cell[axis] for cell in cells), default=0) for axis in (0, 1))
    right, bottom = (max((cell[axis] for cell in cells), default=0) for axis in (0, 1))
    rows = (
        "".join("bo"[(x, y) in cells] for x in range(left, right + 1))
        for y in range(top, bottom + 1)
    )
    return f"#CXRLE Pos={left},{top}\nx = 0, y = 0\n{'$'.join(rows)}!"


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
