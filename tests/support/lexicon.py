"""The Life Lexicon that Debian's Golly installs, as an independent list of what should be known."""

import html
import re
from functools import cache
from typing import NamedTuple

from tests.support.golly import COLLECTION
from tests.support.programs import missing

FOLDER = COLLECTION.parent / "Help" / "Lexicon"


class Term(NamedTuple):
    name: str
    text: str
    diagram: str  # its first, as rows of . and O, or nothing


def _plain(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


@cache
def terms():
    assert FOLDER.is_dir() or missing("Golly's Life Lexicon")
    pages = "".join(path.read_text() for path in sorted(FOLDER.glob("lex_?.htm")))
    found = []
    for entry in re.split(r"<p>(?:<a name=[^>]*>)?:(?:</a>)?<b>", pages)[1:]:
        name, rest = entry.split("</b>", 1)
        diagram = re.search(r'(?s)"lexpatt:">(.*?)</a>', rest)
        found.append(Term(_plain(name), _plain(rest), diagram[1] if diagram else ""))
    return found


def with_periods():
    """Those that are drawn, each with the period that it states: (p3), or (c/4 diagonally, p4)."""
    stated = ((term, re.match(r"\((?:[^ ]+(?: \w+)?, )?p(\d+)\)", term.text)) for term in terms())
    return [(term, int(period[1])) for term, period in stated if period and term.diagram]
