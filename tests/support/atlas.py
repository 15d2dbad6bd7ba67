"""`make atlas`: runs the atlas's entries, or those whose ids are given, and writes what they do."""

import json
import sys

import msgspec
from tqdm import tqdm

import lifecast
from engine.analysis import identify, names
from engine.library.catalogue import COMPUTED, FAMILIES, Computed, records_of

FACTS = [
    "kind",
    "period",
    "speed",
    "heat",
    "apgcode",
    "settles_at",
    "final_population",
    "strictness",
    "role",
    "delay",
    "repeat_time",
]
WITH_ENGINES = ("guns", "puffers", "rakes")
# What fills space is never steady, so it is known to grow only once most of its time has run out.
SECONDS, SECONDS_FOR_GROWTH = 300, 20
HEADING = "# `make atlas` writes this from engine/library/atlas/. {}\n"


def compute(family, record):
    pattern = lifecast.parse(record.rle)
    identity = identify(pattern, SECONDS_FOR_GROWTH if family == "growth" else SECONDS)
    found = identity.as_dict()
    rest = identify(record.at_rest(), SECONDS) if record.inputs else identity
    computed = Computed(
        population=pattern.population,
        width=pattern.bounds.width,
        height=pattern.bounds.height,
        facts={name: found[name] for name in FACTS if name in found},
        resting=(rest.period, rest.apgcode) if rest.apgcode else None,
        emits=[
            (one["count"], one["apgcode"], *heading(one["direction"] or ""))
            for one in identity.emits or ()
        ],
    )
    if family in WITH_ENGINES:
        lap = record.lap or identity.period
        moves = ((move or 0) * lap // identity.period for move in (identity.dx, identity.dy))
        computed.engine = lap, *moves
    return computed


def heading(direction):
    return ("E" in direction) - ("W" in direction), ("S" in direction) - ("N" in direction)


def names_text(records, computed):
    """Of two entries that are the same at rest, the first gives the name."""
    named = {}
    for key, record in records.items():
        if resting := computed[key].resting:
            named.setdefault(resting[1], record.name)
    lines = (f"{code} = {quoted(name)}\n" for code, name in named.items())
    return HEADING.format("Names in B3/S23, by apgcode.") + "".join(lines)


def articles_text(records):
    lines = (f"{key} = {quoted(one.article)}\n" for key, one in records.items() if one.article)
    return HEADING.format("LifeWiki's titles, by id.") + "".join(lines)


def quoted(text):
    return json.dumps(text, ensure_ascii=False)


def main(chosen):
    families = {family: records_of(family) for family in FAMILIES}
    records = {key: record for some in families.values() for key, record in some.items()}
    if unknown := set(chosen) - set(records):
        sys.exit(f"The atlas has no {', '.join(sorted(unknown))}")
    computed = msgspec.json.decode(COMPUTED.read_bytes(), type=dict[str, Computed])
    entries = [(family, key) for family, some in families.items() for key in some]
    for family, key in tqdm(entries, disable=None):
        if not chosen or key in chosen or key not in computed:
            computed[key] = compute(family, records[key])
    lines = (f"{quoted(key)}: {msgspec.json.encode(computed[key]).decode()}" for key in records)
    COMPUTED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    names.NAMES_FILE.write_text(names_text(records, computed), "utf-8")
    names.ARTICLES_FILE.write_text(articles_text(records), "utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
