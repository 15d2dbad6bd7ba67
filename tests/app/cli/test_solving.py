"""`lifecast solve`."""

import json
import subprocess

import pytest
from click.testing import CliRunner

import lifecast
from app.cli import lifecast as command_line
from tests.support.patterns import points_of, soup
from tests.support.reference import picture, run
from tests.support.server import LIFECAST

BLOCK = "#CXRLE Pos=5,-7\nx = 2, y = 2\n2o$2o!"


def solve(arguments, text=None):
    result = CliRunner().invoke(command_line, f"solve {arguments}", text, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def report(arguments, text=None):
    return json.loads(solve(f"{arguments} --json", text).stdout)


@pytest.mark.parametrize("question", ["parent - --generations 2", "synthesis - --gliders 2"])
def test_what_is_saved_becomes_the_pattern_in_its_place(tmp_path, question):
    found = report(f"{question} --seconds 200 -o {tmp_path}/out.rle", BLOCK)
    saved = lifecast.read(tmp_path / "out.rle")
    assert found["result"] == "found" and lifecast.parse(found["pattern"]).same_cells(saved)
    assert (found["box"], found["population"]) == (list(saved.bounds), saved.population)
    assert run(points_of(saved), found["generations"]) == picture("OO OO", 5, -7)


def test_a_ship_may_move_left_and_up_and_is_printed_for_a_pipe():
    result = solve("ship --rule B3/S23 --period 4 --move -1,-1 --width 4")
    cells = points_of(lifecast.parse(result.stdout))
    assert cells and run(cells, 4) == {(x - 1, y - 1) for x, y in cells}
    assert result.stderr.startswith("Found a spaceship of period 4")
    assert "The atlas calls it 'glider'." in result.stderr


def test_a_synthesis_says_how_many_gliders_it_uses():
    assert "It has 2 gliders" in solve("synthesis - --gliders 3", BLOCK).stderr
    assert report("synthesis - --gliders 3", BLOCK)["gliders"] == 2


def test_none_and_unknown_succeed_and_save_nothing(tmp_path):
    output = f"-o {tmp_path}/out.rle"
    none = report(f"complete - --margin 1 --period 1 {output}", "3o!")
    assert none["result"] == "none" and "within 1 cell" in none["bounds"]
    hard = lifecast.encode(soup(30, 30))
    assert "unknown" in solve(f"parent - --generations 4 --seconds 0.1 {output}", hard).stdout
    assert not list(tmp_path.iterdir())


def test_a_bad_output_is_refused_before_the_search():
    hard = lifecast.encode(soup(30, 30))
    for output, cause in [("out.doc", "doc"), ("nowhere/out.rle", "does not exist")]:
        with pytest.raises(Exception, match=cause):
            solve(f"parent - --generations 4 --seconds 999 -o {output}", hard)


def test_a_refusal_is_one_line():
    arguments = ["solve", "ship", "--period=4", "--move=1", "--width=4"]
    done = subprocess.run([*LIFECAST, *arguments], capture_output=True, text=True)
    assert done.returncode and done.stderr.count("\n") == 1 and "such as 1,0" in done.stderr


def test_a_caution_about_the_saved_file_is_one_plain_line(tmp_path):
    result = solve(f"ship --rule B36/S23 --period 2 --move 0,0 --width 3 -o {tmp_path}/out.cells")
    assert result.stderr.startswith("Golly will run this file as B3/S23, not B36/S23.")
    assert result.stderr.count("\n") == 1
