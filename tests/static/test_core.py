"""What js/core does needs no browser, so Node runs the tests beside this file."""

import subprocess
from pathlib import Path

import pytest

from tests.support.programs import program


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("*.js")), ids=lambda p: p.stem)
def test_in_node(path):
    ran = subprocess.run([program("node"), path], capture_output=True, encoding="utf-8")
    assert ran.returncode == 0, ran.stdout + ran.stderr
