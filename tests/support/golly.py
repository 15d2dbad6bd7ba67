"""bgolly as an oracle. Its answers are read here, without the engine's help."""

import re
import subprocess
import tempfile
from pathlib import Path

from tests.support.programs import program

COLLECTION = Path("/usr/share/golly/Patterns")


def bgolly(source, generations, extension="mc", algorithm="HashLife"):
    """The text of the file that bgolly writes after running a path, or a file's bytes."""
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(source, bytes):
            Path(folder, "in").write_bytes(source)
            source = Path(folder, "in")
        result = Path(folder, f"out.{extension}")
        command = [program("bgolly"), "-q", "-q", "-M", "2000", "-a", algorithm]
        command += ["-m", str(generations), "-o", result, source]
        subprocess.run(command, check=True, capture_output=True, timeout=300)
        return result.read_text(errors="replace")


def macrocell_cells(text):
    nodes, level = [set()], 3
    for line in text.splitlines():
        if line[0] in ".*$":
            rows = enumerate(line.split("$"))
            nodes.append({(x, y) for y, row in rows for x, mark in enumerate(row) if mark == "*"})
        elif line[0].isdigit():
            level, *parts = map(int, line.split())
            half = 2 ** (level - 1)
            corners = zip(parts, [(0, 0), (half, 0), (0, half), (half, half)], strict=True)
            nodes.append({(x + dx, y + dy) for part, (dx, dy) in corners for x, y in nodes[part]})
    return {(x - 2 ** (level - 1), y - 2 ** (level - 1) + 1) for x, y in nodes[-1]}


def rle_cells(text):
    cells, x, y = set(), 0, 0
    for count, tag in re.findall(r"(\d*)([bo$])", "".join(text.splitlines()[1:])):
        run = int(count or 1)
        cells |= {(x + i, y) for i in range(run if tag == "o" else 0)}
        x, y = (0, y + run) if tag == "$" else (x + run, y)
    return cells
