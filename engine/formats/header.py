"""What a file says about its pattern, gathered as it is read and spelled out as it is written."""

import re
import textwrap
from contextlib import suppress
from dataclasses import dataclass, field, replace

from msgspec import structs

from engine.cells.cells import Cells
from engine.errors import LifeError, LimitError
from engine.formats.consoles import console_lines, take_console
from engine.formats.lifeviewer import read_script, script_of
from engine.formats.text import decode, trimmed
from engine.geometry import Rect, centred
from engine.limits import MAX_GENERATION
from engine.pattern import Pattern
from engine.rules import LIFE, Rule
from engine.rules.tables.search import is_built_in
from engine.words import t

_GENERATION = re.compile(r"Generation: ([0-9]+)")
_POSITION = re.compile(r"Position: (-?[0-9]{1,19}),(-?[0-9]{1,19})")
_ABOUT_THE_RULE = re.compile(r"(?i)rule(?:string)?(?:\s*(?P<sign>[:=])\s*|\s+)(?P<value>.+)")
_LIKE_A_LABEL = re.compile(
    r"(?i) |rule|(?:name|author|generation|position):|\|"
)  # | carries a rule
# Such as #CSYNTH and #CLL, which other programs look for. They are kept with their tags.
_FOREIGN_TAG = "#C(?!XRLE)[A-Z]{2,}"
_LONGEST_LINE = 2000  # Golly reads the rest of a much longer one as cells


@dataclass
class Header:
    rule: Rule = LIFE
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    has_rule: bool = False
    position: tuple[int, int] | None = None  # of the top left

    def set_rule(self, text: str) -> None:
        self.rule, self.has_rule = Rule.parse(text or "Life"), True

    def set_generation(self, text: str) -> None:
        digits = text.replace(",", "")
        if not re.fullmatch("[0-9]+", digits):
            raise LifeError(
                t("the generation {text} is not a whole number from 0 up", text=repr(text[:40]))
            )
        if len(digits) > 40 or int(digits) > MAX_GENERATION:
            raise LimitError(
                t("the file's generation, {text}, is past the last one, 2^60", text=text[:40])
            )
        self.generation = int(digits)

    def add_tagged(self, tag: str, text: str) -> None:
        """A line such as `#N Glider`, in the convention that RLE and macrocell share."""
        if tag == "N" and not self.name:
            self.name = text.strip()
        elif tag == "O" and not self.author:
            self.author = text.strip()
        else:
            self.comments.append(text)

    def add_labelled(self, lines: list[str]) -> None:
        """Comments that may be `Name: Glider`, in formats that have no tags for such things.

        A space before such a label makes it a plain comment.
        """
        rule_line = None if self.has_rule else self._take_rule(lines)
        for line in (line for number, line in enumerate(lines) if number != rule_line):
            if generation := _GENERATION.fullmatch(line):
                self.set_generation(generation[1])
            elif position := _POSITION.fullmatch(line):
                self.position = int(position[1]), int(position[2])
            elif named := re.fullmatch(r"(?i)(?:(name)|author):(.*)", line):
                self.add_tagged("N" if named[1] else "O", named[2])
            else:
                self.add_tagged("C", line.removeprefix(" "))

    def _take_rule(self, lines: list[str]) -> int | None:
        """Which line gave the rule. One with no space before it, as we write it, counts first."""
        numbers = sorted(range(len(lines)), key=lambda number: lines[number][:1].isspace())
        found = [(n, about) for n in numbers if (about := _ABOUT_THE_RULE.match(lines[n].strip()))]
        for number, about in found:
            for spelling in _spellings_in(about["value"]):
                with suppress(LifeError):
                    self.set_rule(spelling)
                    return number
        for value in (about["value"] for _, about in found if about["sign"]):
            if len(value.split()) == 1:
                self.set_rule(value)  # which says why it cannot be run
            self.notices.append(
                t(
                    "No rule was recognised in {value}, so this is {life}.",
                    value=repr(value[:60]),
                    life=LIFE,
                )
            )
            break
        return None

    def pattern(self, cells: Cells, corner: tuple[int, int] | None = None) -> Pattern:
        """`corner` is where the file's own rows begin, if that may be short of the cells."""
        box = cells.bounds or Rect(*corner or (0, 0), 0, 0)
        x, y = corner or box[:2]
        frame = Rect(x, y, box.right - x, box.bottom - y)
        comments, console, problems = take_console(self.comments, frame)
        comments, annotations, notices = read_script(comments, frame, self.generation)
        annotations = structs.replace(annotations, console=console)
        self.notices += problems + notices
        about = self.name, self.author, trimmed(comments)
        given = Pattern(cells, self.rule, self.generation, *about, annotations=annotations)
        placed = given.with_rule(self.rule)
        if placed.cells.bounds != cells.bounds:
            self.notices.append(
                t("The pattern lay partly outside its grid, so it has been centred.")
            )
        return replace(placed, notices=tuple(self.notices))

    def unplaced_pattern(self, cells: Cells) -> Pattern:
        """For rows that were read to (0, 0). With no position, they go in a grid's middle."""
        if self.position:
            cells = cells.moved(*self.position)
        elif self.rule.grid and cells.bounds:
            cells = cells.at(*centred(cells.bounds.width, cells.bounds.height)[:2])
        return self.pattern(cells)


def _spellings_in(text: str) -> list[str]:
    """Those to try for `HighLife (B36/S23)` and the like. Digits are surer than a name."""
    parts = [part.strip(" .") for part in re.split(r"[()\[\];]|, | - ", text)[:4]]
    words = [word.strip("(),.;") for word in text.split()[:20]]
    return [text, *(word for word in words if re.search(r"\d/|/\w?\d", word)), *filter(None, parts)]


def header_of_comments(text: bytes) -> Header:
    """From lines that each begin with a comment's mark."""
    header = Header()
    header.add_labelled([line.lstrip()[1:] for line in decode(text).split("\n")])
    return header


def tagged_lines(text: bytes) -> list[tuple[str, str]]:
    """Each `#` line as its tag, and the rest after one space."""
    line = rf"(?m)^[ \t]*(?:({_FOREIGN_TAG}.*)|#(CXRLE|[A-Za-z](?![a-z])|) ?(.*))"
    found = re.findall(line, decode(text))
    return [("C" if foreign else tag, (foreign or rest).rstrip()) for foreign, tag, rest in found]


def tagged_notes(pattern: Pattern) -> list[str]:
    """The notes as RLE and macrocell have them."""
    lines = _notes(pattern)
    comments = (line if re.match(_FOREIGN_TAG, line) else f"#C {line}".rstrip() for line in lines)
    return [*_wrapped(pattern.name, "#N "), *_wrapped(pattern.author, "#O "), *comments]


def labelled_notes(pattern: Pattern, mark: str, rule_mark: str) -> list[str]:
    """The notes for a format that has no tags, and what the pattern's future depends on."""
    lines = _wrapped(pattern.name, f"{mark}Name: ") + _wrapped(pattern.author, f"{mark}Author: ")
    comments = _notes(pattern)
    lines += [mark + " " * bool(_LIKE_A_LABEL.match(line)) + line for line in comments]
    # Life goes without saying, unless a comment could be taken to say otherwise.
    if pattern.rule != LIFE or any(_ABOUT_THE_RULE.match(line.strip()) for line in comments):
        lines.append(f"{rule_mark}{pattern.rule}")
    if pattern.generation and (pattern.rule.strobes or pattern.annotations.console):
        lines.append(f"{mark}Generation: {pattern.generation}")
    return lines


def _notes(pattern: Pattern) -> list[str]:
    comments = [line for text in pattern.comments for line in _wrapped(text) or [""]]
    return [*comments, *script_of(pattern), *console_lines(pattern)]


def _wrapped(note: str, mark: str = "") -> list[str]:
    """No note can break out of its line."""
    line = re.sub(r"[\r\n]+", " ", note.replace("\0", "")).rstrip()
    parts = textwrap.wrap(line, _LONGEST_LINE, expand_tabs=False, replace_whitespace=False)
    return [mark + part for part in parts]


def carried(rule: Rule, mark: bytes = b"") -> bytes:
    """The rule's file, unless it is built in, so that the pattern opens anywhere.

    Golly reads one after an RLE. It would refuse one elsewhere, so there a mark makes it comments.
    """
    text = rule.file.portable if rule.file and not is_built_in(rule.file) else ""
    return re.sub(rb"(?m)^(?!\Z)", mark, text.encode(errors="replace"))


def join_lines(lines: list[str]) -> bytes:
    return "\n".join([*lines, ""]).encode(errors="replace")
