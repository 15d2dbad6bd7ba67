"""The manual's examples run, its links hold, and its tables keep up with the code."""

import re
import subprocess
import sys
from typing import get_args

import pytest

from app.commands import Command
from app.config import Settings, variable_for
from app.protocol.errors import Code
from tests.support.server import ROOT, clean_environment

README, PAGES = ROOT / "README.md", sorted((ROOT / "docs").rglob("*.md"))
FOLLOW_THE_MACHINE = {"total_memory_mb"}
SHELLS = {"sh": ["bash", "-eo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def page(name):
    return (ROOT / "docs" / name).read_text()


@pytest.mark.parametrize(
    ("name", "language"),
    [
        ("programming/api.md", "sh"),
        ("programming/api.md", "python"),
        ("programming/python.md", "python"),
    ],
)
def test_an_example_runs(server, tmp_path, name, language):
    code = "\n".join(re.findall(f"```{language}\n(.*?)```", page(name), re.DOTALL))
    assert code
    environment = clean_environment(LIFECAST=server.url, PYTHONPATH=ROOT)
    subprocess.run([*SHELLS[language], code], env=environment, cwd=tmp_path, check=True)


def headings(path):
    titles = re.findall(r"(?m)^#+ (.*)", path.read_text())
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def links(path):
    """Each file that a page links to, with any heading."""
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text()):
        yield (path.parent / target).resolve() if target else path, heading


@pytest.mark.parametrize("path", [README, ROOT / "CHANGELOG.md", *PAGES], ids=lambda one: one.name)
def test_its_links_lead_somewhere(path):
    for target, heading in links(path):
        assert target.exists()
        assert not heading or heading in headings(target)


def test_the_readme_lists_every_page():
    assert set(PAGES) <= {target for target, _ in links(README)}


def test_the_pages_that_the_code_names_exist():
    for folder in ("app", "bench", "engine", "lifecast", "tests"):
        for path in (ROOT / folder).rglob("*"):
            if path.suffix in (".py", ".js", ".html", ".toml"):
                for name in re.findall(r"\bdocs/[\w/]+\.md", path.read_text(errors="replace")):
                    assert ROOT / name in PAGES, path


def test_every_setting_is_listed_with_its_default():
    rows = dict(re.findall(r"(?m)^\| `(\w+)` \| ([^|,]+?)[ ,]", page("hosting/settings.md")))
    for name in Settings.__struct_fields__:
        default, listed = getattr(Settings(), name), rows[variable_for(name)]
        assert (
            isinstance(default, str) or name in FOLLOW_THE_MACHINE or listed == str(default).lower()
        ), name


def test_every_command_is_listed():
    for command in get_args(Command):
        assert f"`{command.__name__.lower()}`" in page("programming/api.md")


def test_every_error_code_is_listed_with_its_status():
    rows = re.findall(r"(?m)^\| (\d{3}) \| `(\w+)` ", page("programming/api.md"))
    assert sorted(rows) == sorted((str(code.status), code.value) for code in Code)
