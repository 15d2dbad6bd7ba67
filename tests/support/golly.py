"""bgolly as an oracle. Its answers are read here, without the engine's help."""

import re
import subprocess
import tempfile
from pathlib import Path

from tests.support.programs import program

COLLECTION = Path("/usr/share/golly/Patterns")


def bgolly(
    source, generations, extension="mc", algorithm="HashLife", rules=COLLECTION.parent / "Rules"
):
    """The text of the file that bgolly writes after running a path, or a file's bytes."""
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(source, bytes):
            Path(folder, "in").write_bytes(source)
            source = Path(folder, "in")
        result = Path(folder, f"out.{extension}")
        command = [program("bgolly"), "-q", "-q", "-M", "2000", "-a", algorithm]
        command += ["-s", f"{rules}/", "-m", str(generations), "-o", result, source]
        subprocess.run(command, check=True, capture_output=True, timeout=300)
        return result.read_text(errors="replace")


def macrocell_cells(text):
    return set(macrocell_states(text))


def macrocell_states(text):
    nodes, cells = [(3, [], [])], {}  # each has a level, and its live cells or its smaller nodes
    for line in text.splitlines():
        if line[0] in ".*$":
            rows = enumerate(line.split("$"))
            alive = [(x, y, 1) for y, row in rows for x, mark in enumerate(row) if mark == "*"]
            nodes.append((3, alive, []))
        elif line[0].isdigit():
            level, *parts = map(int, line.split())
            half = 2 ** (level - 1)
            corners = zip([(0, 0), (half, 0), (0, half), (half, half)], parts, strict=True)
            placed = [(x, y, part) for (x, y), part in corners if part]
            nodes.append((level, placed, []) if level == 1 else (level, [], placed))

    def lay(node, left, top):
        _, alive, smaller = nodes[node]
        for x, y, state in alive:
            cells[left + x, top + y] = state
        for x, y, part in smaller:
            lay(part, left + x, top + y)

    half = 2 ** (nodes[-1][0] - 1)
    lay(-1, -half, 1 - half)
    return cells


def rle_cells(text):
    return set(rle_states(text))


def rle_states(text):
    cells, x, y = {}, 0, 0
    for count, prefix, tag in re.findall(
        r"(\d*)([p-y]?)([bo$.A-X])", "".join(text.splitlines()[1:])
    ):
        run = int(count or 1)
        if tag not in "b.$":
            state = 1 if tag == "o" else 24 * (ord(prefix or "o") - ord("o")) + ord(tag) - 64
            cells |= {(x + i, y): state for i in range(run)}
        x, y = (0, y + run) if tag == "$" else (x + run, y)
    return cells
