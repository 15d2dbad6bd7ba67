"""What a file says about its pattern, gathered as it is read and spelled out as it is written."""

import re
import textwrap
from dataclasses import dataclass, field, replace

from engine.errors import LifeError, LimitError
from engine.formats.text import decode
from engine.limits import MAX_GENERATION
from engine.pattern import Pattern
from engine.quadtree.cells import Cells
from engine.rule import LIFE, Rule

_LABELLED = re.compile(r"(?i)(name|author|rule):\s*(.*)")
_LONGEST_LINE = 2000  # Golly reads the rest of a much longer one as cells


@dataclass
class Header:
    rule: Rule = LIFE
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    life_history: bool = False

    def set_rule(self, text: str) -> None:
        name, colon, grid = text.partition(":")
        self.life_history = name.strip().lower() == "lifehistory"
        self.rule = Rule.parse(f"Life{colon}{grid}" if self.life_history else text or "Life")

    def set_generation(self, text: str) -> None:
        digits = text.replace(",", "")
        if not re.fullmatch("[0-9]+", digits):
            raise LifeError(f"the generation {text[:40]!r} is not a whole number from 0 up")
        if len(digits) > 40 or int(digits) > MAX_GENERATION:
            raise LimitError(f"the file's generation, {text[:40]}, is past the last one, 2^60")
        self.generation = int(digits)

    def add_tagged(self, tag: str, text: str) -> None:
        """A line such as `#N Glider`, in the convention that RLE and macrocell share."""
        if tag == "N" and not self.name:
            self.name = text
        elif tag == "O" and not self.author:
            self.author = text
        else:
            self.comments.append(text)

    def add_labelled(self, text: str) -> None:
        """A comment that may be `Name: Glider`, in formats that have no tag for such things."""
        match = _LABELLED.fullmatch(text.rstrip())
        label, value = (match[1].lower(), match[2]) if match else ("", text.strip())
        if label == "rule":
            self.set_rule(value)
        else:
            self.add_tagged({"name": "N", "author": "O"}.get(label, "C"), value)

    def pattern(self, cells: Cells) -> Pattern:
        comments = tuple(filter(None, self.comments))
        given = Pattern(cells, self.rule, self.generation, self.name, self.author, comments)
        placed = given.with_rule(self.rule)
        if self.life_history:
            self.notices.append("This LifeHistory file runs as B3/S23, without its markings.")
        if placed.cells is not cells:
            self.notices.append("The pattern lay partly outside its grid, so it has been centred.")
        return replace(placed, notices=tuple(self.notices))


def tagged_lines(text: bytes) -> list[tuple[str, str]]:
    """Each `#` line as its tag and the rest."""
    found = re.findall(r"(?m)^[ \t]*#(CXRLE|[A-Za-z](?![a-z])|)(.*)", decode(text))
    return [(tag, rest.strip()) for tag, rest in found]


def comment_lines(pattern: Pattern, name: str, author: str, comment: str) -> list[str]:
    """The pattern's notes under these prefixes. No note can break out of its line."""
    notes = [(name, pattern.name), (author, pattern.author)]
    notes += [(comment, text) for text in pattern.comments]
    return [
        prefix + (" " if prefix == "!" and _LABELLED.match(line) else "") + line
        for prefix, text in notes
        for line in textwrap.wrap(" ".join(text.replace("\0", "").splitlines()), _LONGEST_LINE)
    ]


def join_lines(lines: list[str]) -> bytes:
    return "\n".join([*lines, ""]).encode(errors="replace")
