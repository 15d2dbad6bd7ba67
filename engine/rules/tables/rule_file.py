"""`RuleFile`: a rule file that has been read, and found sound."""

import re
from dataclasses import dataclass, field
from typing import TypeAlias
from weakref import WeakValueDictionary

import numpy as np

from engine.rules.tables import icons, table_reader, tree
from engine.rules.tables.icons import Icons
from engine.rules.tables.lookup import Lookup
from engine.rules.tables.sections import Section
from engine.supervisor import Lease
from engine.words import t

Colour: TypeAlias = tuple[int, ...]  # red, green and blue

# Of `@NAMES` and `@COLORS`. As in Golly, a line about a state that does not exist is ignored.
_MOST_LOOKS = 5000
_LONGEST_NAME = 60
_NAMED = re.compile(r"([0-9]{1,9})\s+(.+)")
_NUMBERS = re.compile(r"(?:[0-9]{1,9}\b[\s,]*+){1,6}")


@dataclass(frozen=True)
class RuleFile:
    name: str
    text: str = field(repr=False, compare=False)  # as it came, which stored boards know it by
    portable: str = field(repr=False)  # the same in the stricter spelling that Golly needs
    lookup: Lookup = field(repr=False, compare=False)
    names: dict[int, str] = field(repr=False, compare=False)
    colours: dict[int, Colour] = field(repr=False, compare=False)
    icons: Icons | None = field(repr=False, compare=False)


_in_use: WeakValueDictionary[str, RuleFile] = WeakValueDictionary()


def read(name: str, text: str) -> RuleFile:
    """From the name and text that a `RuleFile` had."""
    return assemble(Section(text, 1, name).sections())


def assemble(sections: dict[str, Section]) -> RuleFile:
    """Boards that have the same file share it."""
    text = "\n".join(section.text for section in sections.values())
    if known := _in_use.get(text):
        return known
    about = sections["RULE"]
    if not (transitions := sections.get("TABLE")):
        raise about.error(0, t("the file has no @TABLE or @TREE"))
    lookup = (tree if transitions.text.startswith("@TREE") else table_reader).read(transitions)
    nothing = about._replace(text="")
    names = _read_names(sections.get("NAMES", nothing))
    colours = _read_colours(sections.get("COLORS", nothing), lookup.states)
    pictures = icons.read(sections.get("ICONS", nothing), lookup.states)
    portable = "\n".join(map(_portable, sections.values()))
    file = RuleFile(about.rule, text, portable, lookup, names, colours, pictures)
    _in_use[text] = Lease(2 * len(text) + (pictures.pixels.nbytes if pictures else 0)).tie_to(file)
    return file


def _portable(section: Section) -> str:
    """Golly wants a heading alone on its line, and no stray spaces among transitions."""
    heading, _, body = section.text.partition("\n")
    if heading.startswith("@RULE"):
        remark = heading.removeprefix("@RULE").replace(section.rule, "", 1).strip()
        return f"@RULE {section.rule}\n" + (remark and f"# {remark}\n") + body
    kind = re.split("[^@A-Z]", heading)[0]
    if kind in ("@TABLE", "@TREE"):
        body = "\n".join(line.strip() for line in body.replace("\t", " ").split("\n"))
    return f"{kind}\n{table_reader.respelled(body) if kind == '@TABLE' else body}"


def _read_names(section: Section) -> dict[int, str]:
    found = (_NAMED.fullmatch(line) for _, line in section.lines(_MOST_LOOKS))
    return {int(named[1]): named[2][:_LONGEST_NAME] for named in found if named}


def _read_colours(section: Section, states: int) -> dict[int, Colour]:
    """A line is a state and its colour, or the two ends of a gradient over all the live states."""
    colours: dict[int, Colour] = {}
    for _, line in section.lines(_MOST_LOOKS):
        start = _NUMBERS.match(line)
        numbers = [*map(int, re.findall("[0-9]+", start[0]))] if start else []
        channels = [min(number, 255) for number in numbers]
        if len(numbers) == 6:
            ramp = np.linspace(channels[:3], channels[3:], states - 1).astype(int).tolist()
            colours.update(enumerate(map(tuple, ramp), 1))
        elif len(numbers) >= 4:
            colours[numbers[0]] = tuple(channels[1:4])
    return colours
