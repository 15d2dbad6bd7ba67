"""The names by which the Life forums know some rules. They are listed in names.txt."""

import re
from pathlib import Path

_IGNORED = re.compile(r"[\s'’&_-]")


def plainly(name: str) -> str:
    """Without the case, spaces and punctuation that people vary."""
    return _IGNORED.sub("", name.lower().replace("×", "x"))


def _read() -> dict[str, str]:
    lines = Path(__file__).with_name("names.txt").read_text("utf-8").splitlines()
    entries = (line.split(" = ") for line in lines if not line.startswith("#"))
    return {name: rule for rule, names in entries for name in names.split(", ")}


NAMES = _read()
_BY_PLAIN_NAME = {plainly(name): rule for name, rule in reversed(NAMES.items())}


def spelled_out(name: str) -> str:
    """The rule of that name, or the text itself if it is no name."""
    return NAMES.get(name) or _BY_PLAIN_NAME.get(plainly(name), name)


def disambiguated(text: str) -> str:
    """For a name and any grid, before their spaces go: Hex Life is another rule than HexLife."""
    name, colon, grid = text.strip().partition(":")
    rule = NAMES.get(name)
    return rule + colon + grid if rule and rule != spelled_out(name.replace(" ", "")) else text
