"""What someone who saves a pattern in a given format should know of the result."""

from engine.formats.carrying import travels
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.rules import LIFE

_GOLLYS_REACH = Rect(-(2**31), -(2**31), 2**32, 2**32)
_GOLLYS_RANGED_AREA = 10**9


def cautions_about(pattern: Pattern, extension: str) -> list[str]:
    name, rule, bounds = extension.lower().removesuffix(".gz"), pattern.rule, pattern.cells.bounds
    found = []
    is_long = name == "rle" and bounds and max(bounds.width, bounds.height) >= 2**31
    if name in ("rle", "lif", "life") and (is_long or not _GOLLYS_REACH.contains(bounds)):
        found.append(
            "Golly will misplace the cells of this file, because it counts only to 2^31. "
            "It reads macrocell (.mc) correctly."
        )
    if rule.marks and name in ("cells", "lif", "life", "csv"):
        found.append("This format holds only the live cells. RLE and macrocell keep the marks.")
        rule = rule.unmarked()
    if rule.marks and (rule.strobes or rule.name.startswith("W")):
        found.append(f"Golly cannot run {rule.marks} over this rule.")
    elif name == "mc" and rule.ranged:
        found.append("Golly cannot open a macrocell file of Larger than Life. It can open RLE.")
    elif name == "mc" and rule.strobes:
        found.append("Golly cannot open a macrocell file with this B0 rule. It can open RLE.")
    elif rule.ranged and bounds and bounds.area > _GOLLYS_RANGED_AREA:
        found.append("Golly cannot open Larger than Life that is spread over a billion cells.")
    if travels(rule) and extension.lower() not in ("rle", "rule", "rule.gz", "csv"):
        who = "Golly" if name in ("rle", "mc") else "Any program"
        found.append(f"{who} will need {rule.name}.rule to open this. Plain RLE includes it.")
    if name == "cells" and rule != LIFE:
        found.append(f"Golly will run this file as {LIFE}, not {rule}. RLE keeps the rule for it.")
    if name == "csv" and rule != LIFE:
        found.append(f"CSV holds only the cells, so the file will open as {LIFE}, not {rule}.")
    return found
