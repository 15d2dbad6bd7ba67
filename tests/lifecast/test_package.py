"""`import lifecast`: its names, its neighbours in a folder, and the example notebook."""

import base64
import io
import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image, ImageSequence

import lifecast
from lifecast import LifeError, pattern
from tests.support.patterns import points_of
from tests.support.reference import GLIDER, R_PENTOMINO, step
from tests.support.server import ROOT, clean_environment


def frames_of(gif):
    """The pixels that are lit in each, whatever the age of their cells."""
    frames = ImageSequence.Iterator(Image.open(io.BytesIO(gif)))
    pixels = [np.array(frame.convert("RGB")) for frame in frames]
    return [frozenset(np.flatnonzero((one != one[-1, -1]).any(axis=2))) for one in pixels]


def python(folder, *arguments):
    command, environment = [sys.executable, *arguments], clean_environment(PYTHONPATH=ROOT)
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_the_manual_has_all_of_its_names():
    manual = (ROOT / "docs/programming/python.md").read_text()
    for name in lifecast.__all__:
        assert getattr(lifecast, name) and re.search(f"`{name}\\b", manual), name


def test_a_pattern_comes_from_an_id_a_code_a_text_or_a_path(tmp_path):
    (tmp_path / "glider.rle").write_text("bo$2bo$3o!")
    texts = ["bo$2bo$3o!", b"bo$2bo$3o!", ".O.\n..O\nOOO", tmp_path / "glider.rle"]
    for source in texts:
        assert points_of(pattern(source).at(0, 0)) == GLIDER
    assert pattern("Gosper glider gun") == pattern("gosper-glider-gun")
    assert pattern("gosper-glider-gun").population == 36
    assert lifecast.identify(pattern("xq4_153")).name == "glider"
    assert pattern("OOO").population == 3
    assert str(pattern("xs4_33", "HighLife").rule) == "B36/S23"
    with pytest.raises(LifeError, match="did you mean 'gosper-glider-gun'"):
        pattern("gosper-gun")
    with pytest.raises(LifeError, match="promises 5 cells"):
        pattern("xs5_33")


def test_every_built_in_id_of_a_server_is_known(server):
    listed = [entry["id"] for entry in server.request("/api/library")[1]["patterns"]]
    built_in = [name for name in listed if not name.startswith("golly/")]
    assert len(built_in) > 40
    for name in [*built_in, *listed[-1:], "rules/highlife"]:
        assert pattern(name).population, name


def test_populations_begin_with_the_pattern_as_it_is():
    cells, expected = R_PENTOMINO, []
    for _ in range(61):
        expected.append(len(cells))
        cells = step(cells)
    seed = pattern("r-pentomino")
    assert lifecast.populations(seed, 60).tolist() == expected
    assert lifecast.populations(lifecast.advance(seed, 10), 50, every=7).tolist() == expected[10::7]
    assert lifecast.populations(seed, 0).tolist() == [5]
    assert lifecast.populations(seed, 2**50, every=2**49).tolist() == [5, 116, 116]
    for cause, arguments in {"backwards": [-1], "at least 1": [5, 0], "larger": [10**8]}.items():
        with pytest.raises(LifeError, match=cause):
            lifecast.populations(seed, *arguments)


def test_a_cell_that_never_changes_keeps_its_colour_around_a_loop():
    film = Image.open(io.BytesIO(lifecast.animate(pattern("blinker")).gif))
    middle = film.width // 2, film.height // 2
    colours = [frame.convert("RGB").getpixel(middle) for frame in ImageSequence.Iterator(film)]
    assert colours == [colours[0]] * 2
    assert colours[0] != film.convert("RGB").getpixel((0, 0))


def test_an_animation_shows_the_generations_asked_for(tmp_path):
    assert len(set(frames_of(lifecast.animate(pattern("pulsar")).gif))) == 3
    glider, area = pattern("glider"), (0, 0, 9, 9)
    lifecast.animate(glider, 3, every=5, area=area).save(tmp_path / "glider.gif")
    each = frames_of(lifecast.animate(glider, 11, area=area).gif)
    assert frames_of((tmp_path / "glider.gif").read_bytes()) == each[::5]
    for cause, options in {"1 to 300": {"frames": 301}, "pixels": {"size": (9, 9000)}}.items():
        with pytest.raises(LifeError, match=cause):
            lifecast.animate(glider, **options)


def test_it_works_from_ones_own_app_py_and_beside_an_engine_py(tmp_path):
    (tmp_path / "engine.py").write_text("print('mine')")
    (tmp_path / "app.py").write_text(
        "import lifecast, sys\n"
        "print(lifecast.advance(lifecast.pattern('acorn'), 5206).population, 'app' in sys.modules)"
    )
    result = python(tmp_path, "app.py")
    assert result.stdout == "633 False\n"
    assert "engine.py has the name of Lifecast's `engine` package" in result.stderr
    assert "rename yours" in python(tmp_path, "-c", "import engine, lifecast").stderr


def test_the_example_notebook_runs_in_jupyter(server, tmp_path, monkeypatch):
    monkeypatch.setenv("LIFECAST", server.url)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ())
    ]
    html = "".join(data.get("text/html", "") for data in shown)
    assert any("image/png" in data for data in shown)
    assert len(frames_of(base64.b64decode(re.search('base64,(.*?)"', html)[1]))) > 1
    board = {"id": re.search(r"/s/(\w+)/embed", html)[1]}
    assert server.state(board)["generation"] == 300
