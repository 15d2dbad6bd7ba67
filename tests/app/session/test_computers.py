"""Programs on the command line, and computers on live boards."""

import json
import subprocess

import lifecast
from engine.programs import EXAMPLES
from tests.support.server import LIFECAST, ROOT


def command_line(*arguments, source):
    command = [*LIFECAST, "program", "-", *arguments]
    return subprocess.run(command, input=source, capture_output=True, text=True, cwd=ROOT)


def test_the_command_says_where_the_blocks_are(tmp_path):
    out = tmp_path / "out.mc"
    done = command_line("--set", "a=5", "-o", out, "--json", source=EXAMPLES["multiply"])
    (x, y), (dx, dy) = json.loads(done.stdout)["variables"]["product"].values()
    later = lifecast.advance(lifecast.read(out), 2**30)
    assert later.cropped((x - 9, y - 99, 110, 110)).bounds == (x + 35 * dx, y + 35 * dy, 2, 2)


def test_a_board_runs_a_program_a_line_at_a_time(site):
    session = site.create()
    route = f"/api/sessions/{session['id']}"
    assert site.request(f"{route}/next-line")[0] == 404
    status, refusal = site.request(
        f"{route}/commands", {"type": "load", "program": "a = 1\nb = -a"}
    )
    assert (status, refusal["error"]) == (400, "line 2: there are no negative numbers")

    site.command(session, "load", program="a = 4\nb = a + 1\nprint(b)")
    seen = []
    for _ in range(3):
        running = site.request(f"{route}/readings")[1]["program"]
        seen.append(
            (running["stage"], running["line"], running["variables"]["b"], running["printed"])
        )
        site.command(
            session, "goto", generation=site.request(f"{route}/next-line")[1]["generation"]
        )
    assert seen == [("begins", 2, "0", []), ("begins", 3, "5", []), ("ended", 3, "5", ["5"])]
