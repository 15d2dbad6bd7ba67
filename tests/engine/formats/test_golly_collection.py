"""Every file that Debian's golly package installs is either run exactly or refused by name."""

import gzip
import re

import pytest

import lifecast
from tests.support.golly import COLLECTION, bgolly, macrocell_states, rle_states
from tests.support.patterns import states_of
from tests.support.programs import missing
from tests.support.reference import normalised
from tests.support.thinning import thinned

FILES = sorted(path for path in COLLECTION.rglob("*") if path.is_file())
GENERATIONS = 75
FEW_CELLS = 20_000
ALGORITHMS = {
    "QuickLife": r"B0.*",
    "HashLife": r"(?i)Life|W\d+|[BS]\d[-\da-z]*([/_][BS][-\da-z]*)?|\d*/\d*",
    "Generations": r"\d*/\d*/\d+",
    "JvN": "JvN29",
    "RuleLoader": r"(?!Nobili32|Hutton32)[-\w]+",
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


@pytest.mark.parametrize("path", thinned(FILES, 3), ids=lambda path: path.name)
def test_a_file_matches_bgolly_or_is_refused_by_name(path):
    formats = {".zip": "zip archive", ".lua": "no pattern format"}
    rule = stated_rule(path).partition(":")[0]
    if path.suffix in formats or not (algorithm := algorithm_for(rule)):
        with pytest.raises(lifecast.LifeError, match=formats.get(path.suffix, re.escape(rule))):
            lifecast.read(path)
        return
    result = lifecast.advance(lifecast.read(path), GENERATIONS)
    if algorithm in ("QuickLife", "Larger than Life"):  # which write no macrocell
        assert normalised(states_of(result)) == rle_states(
            bgolly(path, GENERATIONS, "rle", algorithm)
        )
        return
    answer = bgolly(path, result.generation, "mc", algorithm)
    # The oracle's own reader lists cells; where there are too many, trees are compared.
    if result.cells.population < FEW_CELLS:
        assert states_of(result) == macrocell_states(answer)
    assert result.cells == lifecast.parse(answer).cells
