"""What an object is called, and where to read more. Addresses are only written, never fetched."""

import re
import tomllib
from pathlib import Path
from urllib.parse import quote

from engine.rules import Rule

NAMES: dict[str, str] = tomllib.loads(Path(__file__).with_name("names.toml").read_text("utf-8"))

_LONGEST_CODE = 1000  # that is sure to fit in an address
# Catagolue spells these as we do, but for the case and the slash. Its other families differ more.
_CATAGOLUE_RULE = re.compile(r"B(?!0)[-1-8a-z]*/S[-0-8a-z]*")
# LifeWiki's articles, where they do not go by our names.
_TITLES = {
    "Blinker puffer": "Blinker puffer 1",
    "Diehard": "Die hard",
    "Eater": "Eater 1",
    "New gun": "New gun 1",
    "Puffer train": "Puffer 2",
    "Snark loop": "Snark",
}


def name_of(apgcode: str | None, rule: Rule) -> str | None:
    return NAMES.get(apgcode or "") if rule.is_life else None


def links_to(name: str | None, apgcode: str | None, rule: Rule) -> dict[str, str] | None:
    links = {}
    if name:
        title = name[0].upper() + name[1:]
        article = quote(_TITLES.get(title, title).replace(" ", "_"))
        links["lifewiki"] = f"https://conwaylife.com/wiki/{article}"
    # A stranger on a bounded grid may owe its life to the edges.
    is_listed = (name or not rule.grid) and _CATAGOLUE_RULE.fullmatch(rule.name)
    if apgcode and len(apgcode) <= _LONGEST_CODE and is_listed:
        spelling = rule.name.replace("/", "").lower()
        links["catagolue"] = f"https://catagolue.hatsya.com/object/{apgcode}/{spelling}"
    return links or None
