"""Mirek's Cellebration (`.mcl`): lines of `#KEY value`, with the cells as runs after `#L`."""

import re

from engine.errors import LifeError
from engine.formats.header import Header
from engine.formats.runs import DIGITS, Alphabet, read_cells
from engine.formats.text import decode
from engine.geometry import centred
from engine.limits import MAX_HEADER_BYTES, MAX_STATES
from engine.pattern import Pattern
from engine.rules import Rule
from engine.supervisor import Lease
from engine.words import t

_RUNS = Alphabet(b".", b"", b"$", space=b" \t\n", digits=DIGITS, prefixes=b"abcdefghij")
_BYTES_A_LINE = 128  # that `re.sub` takes for each of its pieces
# How MCell's tables begin that Golly knows by name. One longer than the first has other numbers.
_HISTORY_TABLE = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2"
_LIFE_TABLE = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1"
_EXTENDED_HISTORY_STATES = [0, 1, 2, 5, 4, 3, 6, 0, 4]


def recognises(head: bytes) -> bool:
    return bool(re.match(rb"\s*+#MCell", head))


def read(text: bytes) -> Pattern:
    lines = re.findall(r"(?m)^[ \t]*#([A-Z]+)\b(.*)", decode(text[:MAX_HEADER_BYTES]))
    header, values = Header(), {key: value.strip() for key, value in lines}
    header.comments += [value.removeprefix(" ") for key, value in lines if key == "D"]
    board = re.fullmatch(r"([0-9]{1,9}) *x *([0-9]{1,9})", values.get("BOARD", "0x0"))
    if not board:
        raise LifeError(t("#BOARD must be followed by a size such as 300x200"))
    width, height = map(int, board.groups())
    shape = "P" if values.get("WRAP", "0") == "0" else "T"
    header.set_rule(_rule_in(values) + (f":{shape}{width},{height}" if width or height else ""))
    with Lease(2 * len(text) + _BYTES_A_LINE * text.count(b"\n")):
        runs = re.sub(rb"(?m)^[ \t]*+#(?:L\b|[^\n]*+)|!\s*+\Z", b"", text)
        states = _states_of(header.rule, values.get("RULE", ""))
        cells, _ = read_cells(runs, 0, _RUNS, rule=header.rule, states=states)
    if cells.bounds and header.rule.grid:  # in the middle, rounded as MCell rounds
        x, y, _, _ = centred(width, height)
        spare = width + 1 - cells.bounds.width, height + 1 - cells.bounds.height
        cells = cells.moved(x + spare[0] // 2, y + spare[1] // 2)
    return header.pattern(cells)


def _rule_in(values: dict[str, str]) -> str:
    game, rule = values.get("GAME", "Life"), values.get("RULE", "Life")
    if "GOLLY" in values:
        return values["GOLLY"]
    if rule.startswith(_HISTORY_TABLE):
        return "LifeHistory"
    if rule.startswith(_LIFE_TABLE):
        return "Life"
    if game.lower() == "vote for life" and re.fullmatch("[0-9]*", rule):  # it counts the cell too
        survivals = "".join(str(int(count) - 1) for count in rule if count != "0")
        return f"B{rule.replace('9', '')}/S{survivals}"
    if game.lower() not in ("life", "generations", "larger than life"):
        raise LifeError(t("MCell's {game} rules are not supported", game=repr(game[:40])))
    return rule


def _states_of(rule: Rule, table: str) -> list[int] | None:
    if rule.states == 2:  # MCell colours cells by their age
        return [0] + [1] * (MAX_STATES - 1)
    return _EXTENDED_HISTORY_STATES if table.startswith(_HISTORY_TABLE + ",") else None
