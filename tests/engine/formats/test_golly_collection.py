"""Every file that Debian's golly package installs is run exactly, unless it is a script."""

import gzip
import re
import zipfile

import pytest

import lifecast
from engine.rules import looking_in
from tests.support.golly import COLLECTION, bgolly, macrocell_states, rle_states
from tests.support.patterns import states_of
from tests.support.programs import missing
from tests.support.reference import normalised
from tests.support.thinning import thinned

FILES = sorted(path for path in COLLECTION.rglob("*") if path.is_file())
SCRIPTS = [path for path in FILES if path.suffix == ".lua" or "unit-fraction-orth" in path.name]
PATTERNS = [path for path in FILES if path not in SCRIPTS]
GENERATIONS = 75
FEW_CELLS = 20_000
ALGORITHMS = {
    "QuickLife": r"B0.*",
    "HashLife": r"(?i)Life|W\d+|[BS]\d[-\da-z]*([/_][BS][-\da-z]*)?|\d*/\d*",
    "Generations": r"\d*/\d*/\d+",
    "JvN": "JvN29|Nobili32|Hutton32",
    "RuleLoader": r"[-\w]+",
    "Larger than Life": r"R\d+,C\d+,.*",
}


def stated_rule(path):
    content = path.read_bytes()
    content = gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
    match = re.search(rb"(?m)(?:^x *=.*rule *= *|^#(?:GOLLY|RULE) +|^#R (?!-?\d+ ))(\S+)", content)
    return match[1].decode() if match else "B3/S23"


def algorithm_for(rule):
    return next((name for name, form in ALGORITHMS.items() if re.fullmatch(form, rule)), None)


def test_the_collection_is_installed():
    assert len(FILES) > 300 or missing("Golly's pattern collection")


def test_a_script_is_refused():
    for path in SCRIPTS:
        with pytest.raises(lifecast.LifeError, match=r"no pattern format|only scripts"):
            lifecast.read(path)


def unzipped(path, folder):
    """Its first pattern."""
    with zipfile.ZipFile(path) as archive:
        archive.extractall(folder)
        first = next(name for name in archive.namelist() if name.endswith((".rle", ".mc")))
    return folder / first


@pytest.mark.parametrize("path", thinned(PATTERNS, 10), ids=lambda path: path.name)
def test_a_file_matches_bgolly(path, tmp_path):
    result = lifecast.advance(lifecast.read(path), GENERATIONS)
    path = unzipped(path, tmp_path) if path.suffix == ".zip" else path
    algorithm = algorithm_for(stated_rule(path).partition(":")[0])
    rules = tmp_path if any(tmp_path.glob("*.rule")) else COLLECTION.parent / "Rules"
    if algorithm in ("QuickLife", "Larger than Life"):  # which write no macrocell
        assert normalised(states_of(result)) == rle_states(
            bgolly(path, GENERATIONS, "rle", algorithm)
        )
        return
    answer = bgolly(path, result.generation, "mc", algorithm, rules)
    if path.name == "CY_Lee_computer.rle":  # bgolly heeds a position only on the first line
        result = result.moved(215, 100)
    # The oracle's own reader lists cells; where there are too many, trees are compared.
    if result.cells.population < FEW_CELLS:
        assert states_of(result) == macrocell_states(answer)
    with looking_in(str(rules)):
        assert result.cells == lifecast.parse(answer).cells
