"""Larger than Life and rule files are beyond these kernels, so `identify` takes each soup."""

from msgspec.structs import replace

from engine.analysis.identity import Identity, identify
from engine.search.soups import Recipe
from engine.supervisor import report, stage
from engine.universes.universe import open_universe

_SECONDS = 20
# Growth is looked for first, since `identify` would spend all of its time on it.
_GENERATIONS, _STRIDE, _MOST_CELLS = 4096, 32, 20_000


def identified(recipe: Recipe, number: int) -> Identity | None:
    """With `census`, `places` and `settles_at`. None if the soup does not settle."""
    soup = recipe.soup(number)
    universe = open_universe(soup)
    while universe.generation < _GENERATIONS and (population := universe.view().population):
        if population > _MOST_CELLS:
            return None
        report()
        universe.advance_to(universe.generation + _STRIDE)
    with stage(0, 0):
        found = identify(soup, _SECONDS)
    if found.census is None and found.apgcode and soup.bounds:  # the soup is itself one object
        found = replace(found, census={found.apgcode: 1}, places={found.apgcode: [soup.bounds]})
    return None if found.census is None else replace(found, settles_at=found.settles_at or 0)
