"""Programs on the command line, and computers on live boards."""

import json
import subprocess

import lifecast
from app.cli.files import save
from engine.programs import EXAMPLES
from tests.support.server import LIFECAST, ROOT


def test_the_command_says_where_the_blocks_are(tmp_path):
    file, out = tmp_path / "multiply.py", tmp_path / "out.mc"
    text = "# Größe\n" + EXAMPLES["multiply"].replace("    ", "\t")
    file.write_text(text, encoding="utf-16", newline="\r\n")
    command = [*LIFECAST, "program", file, "--set", "a=5", "-o", out, "--json"]
    done = subprocess.run(command, capture_output=True, cwd=ROOT, check=True)
    (x, y), (dx, dy) = json.loads(done.stdout)["variables"]["product"].values()
    later = lifecast.advance(lifecast.read(out), 2**30)
    assert later.cropped((x - 9, y - 99, 110, 110)).bounds == (x + 35 * dx, y + 35 * dy, 2, 2)


def test_a_caution_about_the_file_is_one_plain_line(tmp_path, capsys):
    save(lifecast.compile_program(f"a = {10**18}").pattern, tmp_path / "far.rle")
    [line] = capsys.readouterr().err.splitlines()
    assert "Golly" in line
    assert ".py" not in line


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


def test_a_computer_that_has_lost_its_signal_says_so_until_that_is_undone(site):
    def stage_at(generation):
        site.command(session, "goto", generation=generation)
        return site.request(f"/api/sessions/{session['id']}/readings")[1]["program"]["stage"]

    session, source = site.create(), "a = 1\nprint(a)"
    x, y = lifecast.compile_program(source).pattern.annotations.console.program.answers[0]
    site.command(session, "load", program=source)
    assert stage_at(4) == "begins"
    site.command(session, "erase", area=[x - 3, y - 3, 9, 9])
    assert [stage_at(2**20), stage_at(2**21 + 5)] == ["broken", "broken"]
    site.command(session, "undo")
    assert stage_at(2**22 + 5) == "ended"


def test_a_block_that_is_moved_by_hand_changes_the_answer_until_that_is_undone(start):
    def printed():
        site.command(session, "goto", generation=2**26)
        return site.request(f"/api/sessions/{session['id']}/readings")[1]["program"]["printed"]

    source, site = "a = 0\nprint(a + 1)", start()
    session, (x, y) = site.create(), lifecast.compile_program(source).variables["a"].zero
    site.command(session, "load", program=source)
    site.command(session, "move", area=[x, y, 2, 2], x=x + 9, y=y - 9)
    site.close()
    site = start()
    assert printed() == ["10"]
    site.command(session, "undo")
    assert printed() == ["1"]
