"""What an object is called, and where to read more. Addresses are only written, never fetched."""

import re
import tomllib
from functools import cache
from pathlib import Path
from urllib.parse import quote

from engine.rules import Rule

NAMES_FILE = Path(__file__).with_name("names.toml")
ARTICLES_FILE = NAMES_FILE.with_name("articles.toml")
NAMES: dict[str, str] = tomllib.loads(NAMES_FILE.read_text("utf-8"))

_LONGEST_CODE = 1000  # that is sure to fit in an address
# Catagolue spells these as we do, but for the case and the slash. Its other families differ more.
_CATAGOLUE_RULE = re.compile(r"B(?!0)[-1-8a-z]*/S[-0-8a-z]*")


@cache
def _articles() -> dict[str, str]:
    return tomllib.loads(ARTICLES_FILE.read_text("utf-8"))


def name_of(apgcode: str | None, rule: Rule) -> str | None:
    return NAMES.get(apgcode or "") if rule.is_life else None


def id_of(name: str) -> str:
    """Whatever has a name is in the atlas, under this id."""
    return "-".join(re.findall("[a-z0-9]+", name.lower().replace("'", "")))


def links_to(name: str | None, apgcode: str | None, rule: Rule) -> dict[str, str] | None:
    links = {}
    if name and (title := _articles().get(id_of(name))):
        links["lifewiki"] = f"https://conwaylife.com/wiki/{quote(title.replace(' ', '_'))}"
    # A stranger on a bounded grid may owe its life to the edges.
    is_listed = (name or not rule.grid) and _CATAGOLUE_RULE.fullmatch(rule.name)
    if apgcode and len(apgcode) <= _LONGEST_CODE and is_listed:
        spelling = rule.name.replace("/", "").lower()
        links["catagolue"] = f"https://catagolue.hatsya.com/object/{apgcode}/{spelling}"
    return links or None
