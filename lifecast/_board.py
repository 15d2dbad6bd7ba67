"""`Board`: a live board on a server. Its methods are the commands of docs/programming/api.md."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Mapping, Sequence
from secrets import token_urlsafe
from typing import Any, Literal, Self, TypeAlias, TypeVar

import msgspec
import numpy as np
from msgspec.structs import replace

from engine.annotations import Colouring
from engine.cells import Mode
from engine.errors import LifeError
from engine.formats import parse, writer_for
from engine.pattern import Pattern
from lifecast._connection import BoardError, Connection
from lifecast._naming import pattern as read_pattern

T = TypeVar("T")
Area: TypeAlias = tuple[int, int, int, int]
Source: TypeAlias = Pattern | str

_SERVER = r"(https?://[^/?#\s]+(?:/[^?#\s]*?)??)"
_SERVER_URL = re.compile(rf"{_SERVER}/?")
_BOARD_URL = re.compile(rf"{_SERVER}/s/([A-Za-z0-9]+)(?:/embed)?/?(?:[?#].*)?")
# A jump may keep a server silent for a minute, and so may the wait for it to start.
_PATIENCE, _TIMEOUT = 60.0, 130.0


class State(msgspec.Struct, frozen=True):
    """A board just after a command. `notices` tell what had to be changed in a pattern."""

    generation: int
    population: int
    rule: str
    playing: bool
    title: str
    notices: tuple[str, ...] = ()


class _Links(msgspec.Struct):
    id: str
    watch_id: str
    owner_id: str | None = None


class _Marks(msgspec.Struct):
    full_rule: str | None = None  # given only under History or Super


class Board:
    """The board at a link. Whatever is done to it appears live in open pages.

    A request that fails, or gets no answer for `timeout` seconds, is sent again for `patience`
    seconds. However often a command is sent, it is applied once.
    """

    def __init__(self, url: str, *, patience: float = _PATIENCE, timeout: float = _TIMEOUT) -> None:
        if not (parts := _BOARD_URL.fullmatch(url.strip())):
            raise LifeError(
                "a board's link looks like http://127.0.0.1:8000/s/ID: "
                "to make a new board on a server, use Board.create"
            )
        connection = Connection(parts[1], patience, timeout)
        self._attach(connection, connection.request("GET", f"sessions/{parts[2]}"))

    @classmethod
    def create(
        cls,
        server_url: str,
        pattern: Source | None = None,
        *,
        patience: float = _PATIENCE,
        timeout: float = _TIMEOUT,
    ) -> Self:
        """A new, paused board, which is empty unless it is given a pattern."""
        if _BOARD_URL.fullmatch(server_url) or not (parts := _SERVER_URL.fullmatch(server_url)):
            raise LifeError("a server's address looks like http://127.0.0.1:8000")
        given = Pattern() if pattern is None else read_pattern(pattern)
        connection = Connection(parts[1], patience, timeout)
        answer = connection.request("POST", "sessions", writer_for("mc")(given))
        return cls.__new__(cls)._attach(connection, answer, given.notices)

    @property
    def url(self) -> str:
        """The link to open in a browser. Whoever has it may edit, unless it is a watching link."""
        return f"{self._connection.server}/s/{self._links.id}"

    @property
    def watch_url(self) -> str:
        return f"{self._connection.server}/s/{self._links.watch_id}"

    def state(self) -> State:
        return self._state_in(self._request("GET"))

    def pattern(self, area: Area | None = None) -> Pattern:
        """The board as it is now, or only (x, y, width, height) of it."""
        query = "" if area is None else f"?area={','.join(map(str, area))}"
        return parse(self._request("GET", f"/pattern.mc{query}"))

    def read_notes(self) -> dict[str, Any]:
        """The name, author, comments, labels and viewpoints. Each of the last two has a `key`."""
        return self._decoded(self._request("GET", "/notes"), dict[str, Any])

    def readings(self) -> dict[str, Any]:
        """A machine's `switches` and `lamps`, and whether they have `settled`."""
        return self._decoded(self._request("GET", "/readings"), dict[str, Any])

    def copy(self) -> Self:
        """An independent board with the present generation."""
        return (
            type(self).__new__(type(self))._attach(self._connection, self._request("POST", "/fork"))
        )

    def delete(self) -> None:
        """For everyone, and for good. Only a board that came from `create` or `copy` may be."""
        try:
            self._request("DELETE")
        except BoardError as error:
            # An owner finds nothing if the first answer was lost. Other links may be stale.
            if not (error.code == "not_found" and self._links.owner_id):
                raise

    def set(
        self,
        cells: Iterable[Sequence[int]],
        alive: bool = True,
        state: int | None = None,
        more: bool = False,
    ) -> State:
        """Make each (x, y) alive or dead, or put it in a state.

        With `more`, a playing board waits for the next `set`, so that both land in one generation.
        """
        return self._command("set", cells=list(cells), alive=alive, state=state, more=more)

    def play(self, until: int | None = None) -> State:
        """Run while someone watches, pausing at generation `until`."""
        return self._command("play", until=until)

    def pause(self) -> State:
        return self._command("pause")

    def speed(self, rate: int | None, for_run: bool = False) -> State:
        """Generations a second, or None for as fast as possible. `for_run` spares other runs."""
        return self._send({"type": "speed", "rate": rate, "for_run": for_run})

    def step(self, generations: int = 1) -> State:
        """Pause, and move forward, or back if the number is negative."""
        return self._command("step", generations=generations)

    def goto(self, generation: int) -> State:
        return self._command("goto", generation=generation)

    def clear(self) -> State:
        return self._command("clear")

    def random(
        self, density: float = 0.5, area: Area | None = None, seed: int | None = None
    ) -> State:
        """Start afresh from a random fill."""
        return self._command("random", density=density, area=area, seed=seed)

    def load(
        self,
        pattern: Source | None = None,
        *,
        formula: str | None = None,
        program: str | None = None,
    ) -> State:
        """Start afresh from a pattern, with its rule and generation."""
        given = None if pattern is None else read_pattern(pattern)
        return self._command("load", given, formula=formula, program=program)

    def switch(self, switches: Mapping[str, bool | int]) -> State:
        """Turn a machine's switches on or off, by name."""
        return self._command("switch", switches={name: bool(on) for name, on in switches.items()})

    def paste(
        self,
        pattern: Source,
        x: int | None = None,
        y: int | None = None,
        *,
        turns: int = 0,
        flip: bool = False,
        generations: int = 0,
        mode: Mode = "or",
        replacing: Area | None = None,
    ) -> State:
        """Add a pattern's cells with their top left at (x, y), or else where that is now."""
        piece = read_pattern(pattern)
        left, top = self._corner_of(piece) if None in (x, y) else (0, 0)
        place = {"x": left if x is None else x, "y": top if y is None else y}
        how = {"turns": turns % 4, "flip": flip, "generations": generations, "mode": mode}
        return self._command("paste", piece, **place, **how, replacing=replacing)

    def move(
        self,
        area: Area,
        x: int,
        y: int,
        *,
        turns: int = 0,
        flip: bool = False,
        generations: int = 0,
        mode: Mode = "or",
    ) -> State:
        """Lift an area, and put it down with its top left at (x, y)."""
        how = {"turns": turns % 4, "flip": flip, "generations": generations, "mode": mode}
        return self._command("move", area=area, x=x, y=y, **how)

    def advance(self, area: Area, generations: int = 1, outside: bool = False) -> State:
        """Advance only an area, or only the rest. The generation stays."""
        return self._command("advance", area=area, generations=generations, outside=outside)

    def erase(self, area: Area, outside: bool = False) -> State:
        return self._command("erase", area=area, outside=outside)

    def fill(self, area: Area, density: float = 0.5, seed: int | None = None) -> State:
        """Replace an area with random cells."""
        return self._command("fill", area=area, density=density, seed=seed)

    def rule(
        self,
        rule: str,
        crop: bool = False,
        marks: Literal["History", "Super"] | None = None,
    ) -> State:
        """Change the rule and the grid. Without `crop`, it is refused if anything would be lost."""
        return self._command("rule", rule=rule, crop=crop, marks=marks)

    def undo(self, edit: int | None = None, loads: bool = True) -> State:
        """Take back the last edit that was made through this object."""
        return self._command("undo", edit=edit, loads=loads)

    def redo(self) -> State:
        return self._command("redo")

    def restore(self, edit: int) -> State:
        """Bring back an edit that a change to the past displaced."""
        return self._command("restore", edit=edit)

    def title(self, title: str) -> State:
        return self._command("title", title=title)

    def notes(
        self,
        name: str | None = None,
        author: str | None = None,
        comments: Sequence[str] | None = None,
    ) -> State:
        """Change those that are given."""
        lines = comments.splitlines() if isinstance(comments, str) else comments
        return self._command("notes", name=name, author=author, comments=lines)

    def look(
        self,
        palette: str | None = None,
        colouring: Colouring | None = None,
        counts: bool | None = None,
    ) -> State:
        """Change how everyone sees the board."""
        return self._command("look", palette=palette, colouring=colouring, counts=counts)

    def label(
        self,
        text: str | None = None,
        x: int | None = None,
        y: int | None = None,
        *,
        size: float | None = None,
        colour: str | None = None,
        track: tuple[float, float] | None = None,
        zoom: float | None = None,
        key: str | None = None,
    ) -> State:
        """Put text on the board, or change the label with this `key`."""
        looks = {"size": size, "colour": colour, "track": track, "zoom": zoom}
        return self._command("label", text=text, x=x, y=y, key=key, **looks)

    def viewpoint(
        self,
        name: str | None = None,
        x: int | None = None,
        y: int | None = None,
        *,
        zoom: float | None = None,
        key: str | None = None,
    ) -> State:
        """Name a place to look at, or change the one with this `key`."""
        return self._command("viewpoint", name=name, x=x, y=y, zoom=zoom, key=key)

    def remove(self, key: str) -> State:
        """Take away a label or a viewpoint."""
        return self._command("remove", key=key)

    def __repr__(self) -> str:
        """With the watching link only, since a notebook's output gets passed around."""
        return f"<Board, to watch at {self.watch_url}>"

    def _repr_html_(self) -> str:
        source = html.escape(f"{self.watch_url}/embed")
        return f'<iframe src="{source}" title="Lifecast" width="640" height="400"></iframe>'

    def _attach(self, connection: Connection, answer: bytes, notices: tuple[str, ...] = ()) -> Self:
        self._connection = connection
        self.notices = notices + self._state_in(answer).notices
        return self

    def _corner_of(self, piece: Pattern) -> tuple[int, int]:
        """Of what would be pasted. A board with no marks takes only the live cells."""
        loses_marks = piece.rule.marks and not self._decoded(self._request("GET"), _Marks).full_rule
        x, y, *_ = (piece.bounds if loses_marks else piece.cells.bounds) or (0, 0)
        return x, y

    def _command(self, kind: str, pattern: Pattern | None = None, /, **fields: object) -> State:
        """A pattern goes as macrocell, which is no larger than its tree."""
        fields["pattern"] = pattern and writer_for("mc")(pattern).decode()
        given = {name: value for name, value in fields.items() if value is not None}
        state = self._send({"type": kind, **given})
        return replace(state, notices=pattern.notices + state.notices) if pattern else state

    def _send(self, command: dict[str, object]) -> State:
        body = msgspec.json.encode({**command, "id": token_urlsafe(12)}, enc_hook=_plain)
        return self._state_in(self._request("POST", "/commands", body))

    def _request(self, method: str, route: str = "", body: bytes | None = None) -> bytes:
        """An owner's ID goes on working when the editing link is replaced."""
        identifier = self._links.owner_id or self._links.id
        return self._connection.request(method, f"sessions/{identifier}{route}", body)

    def _state_in(self, answer: bytes) -> State:
        self._links = self._decoded(answer, _Links)
        return self._decoded(answer, State)

    def _decoded(self, answer: bytes, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(answer, type=kind)
        except msgspec.DecodeError:
            raise self._connection.stranger() from None


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"a command cannot hold {type(value)}")
