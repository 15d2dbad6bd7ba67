"""Runs benchmarks and prints their tables, or writes them into docs/performance.md."""

import re
from pathlib import Path

import click

from bench import (
    atlas,
    circuits,
    classroom,
    collection,
    engines,
    families,
    files,
    giants,
    gliders,
    load,
    page,
    programs,
    search,
    sessions,
    ships,
    solve,
    strain,
    streams,
    visitors,
)
from bench.common import Row
from bench.plot import plot

SUITES = {
    suite.__name__: suite
    for suite in (
        engines.plane,
        collection.collection,
        giants.giants,
        streams.streams,
        families.families,
        engines.torus,
        engines.rules,
        files.files,
        files.identifying,
        search.search,
        ships.ships,
        gliders.gliders,
        solve.solve,
        sessions.startup,
        sessions.playing,
        sessions.top_speed,
        sessions.history,
        sessions.undoing,
        page.page,
        atlas.atlas,
        circuits.circuits,
        programs.programs,
        load.audience,
        load.capacity,
        load.fairness,
        visitors.visitors,
        classroom.classroom,
        strain.neighbours,
        strain.exploring,
        strain.budget,
        load.failover,
        load.soak,
    )
}
DOCS = Path(__file__).parent.parent / "docs"


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(SUITES)))
@click.option("--write", is_flag=True, help="Replace these suites' tables in docs/performance.md.")
def main(names: tuple[str, ...], write: bool) -> None:
    """Run the named suites, or all but the 15-minute soak."""
    for name in names or [name for name in SUITES if name != "soak"]:
        click.echo(f"\n{SUITES[name].__doc__}\n")
        rows = []
        for row in SUITES[name]():
            rows.append(row)
            click.echo(_line(row) + (f" {row.target}" if row.met else ""))
        if write:
            heading = [str(SUITES[name].__doc__), "", "| Measure | Result |", "| --- | --- |"]
            _replace_table(name, "\n".join([*heading, *map(_line, rows)]))
    if write and engines.races:
        plot(engines.races, DOCS / "pictures/performance.png")


def _line(row: Row) -> str:
    """The manual gives a target only where it is missed."""
    miss = "" if row.met else f"; **missed** {row.target}"
    return f"| {row.what} | {row.result}{miss} |"


def _replace_table(name: str, table: str) -> None:
    path, start, end = DOCS / "performance.md", f"<!-- {name} -->", "<!-- end -->"
    block = re.compile(f"{start}.*?{end}", re.DOTALL)
    path.write_text(block.sub(lambda _: f"{start}\n{table}\n{end}", path.read_text()))


main()
