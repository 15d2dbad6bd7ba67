"""Looking back through one soup's life, for when its final objects came to be."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.analysis.evolution import Evolution
from engine.analysis.lasting import settled_since
from engine.analysis.things import Thing, box_of
from engine.cells.cells import Cells
from engine.errors import LifeError
from engine.geometry import Rect
from engine.kernels.loading import load
from engine.search.soups import Recipe
from engine.words import t


class Sighting(NamedTuple):
    """When an object first stands clear in its soup, and the box around it then."""

    generation: int
    area: Rect


@lru_cache(maxsize=256)
def lifespan_of(recipe: Recipe, soup: int) -> int:
    things, rough = _things_left(recipe, soup)
    last = max([rough + 64, *(thing.age for thing in things)])
    return settled_since(Evolution(recipe.soup(soup)), things, last, rough - 128, rough + 64)


def locate(recipe: Recipe, soup: int, apgcode: str) -> Sighting:
    """Where and when one such object appears in `recipe.soup(soup)`, which must leave one."""
    things, _ = _things_left(recipe, soup)
    if not (found := next((thing for thing in things if thing.species.label == apgcode), None)):
        raise LifeError(t("soup {soup} does not leave {apgcode}", soup=soup, apgcode=apgcode[:100]))

    def is_there(cells: Cells, generation: int) -> bool:
        points = found.points(generation)[:, :2]
        area = box_of(points).grown(1)
        x, y = (points - area[:2]).T
        expected, near = np.zeros((2, area.height, area.width), np.bool_)
        expected[y, x] = True
        for dx, dy in np.ndindex(3, 3):
            near[y + dy - 1, x + dx - 1] = True
        return np.array_equal(cells.to_array(area) & near, expected)

    generation = Evolution(recipe.soup(soup)).first(is_there, found.age)
    return Sighting(generation, box_of(found.points(generation)))


def _things_left(recipe: Recipe, soup: int) -> tuple[list[Thing], int]:
    if recipe.rule.table:
        load("engine.search")
        from engine.search.ashes import things_left
    else:
        from engine.search.slowly import things_left
    if not (found := things_left(recipe, soup)):
        raise LifeError(t("soup {soup} does not settle", soup=soup))
    return found
