"""Looking back through one soup's life, for when its final objects came to be."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.analysis.evolution import Evolution
from engine.analysis.objects import settled_since
from engine.analysis.parting import parted
from engine.analysis.things import Thing, box_of
from engine.cells.cells import Cells
from engine.errors import LifeError
from engine.geometry import Rect
from engine.kernels.loading import load
from engine.search.limits import LONGEST_PERIOD
from engine.search.slowly import identified
from engine.search.soups import Recipe
from engine.supervisor import Lease


class Sighting(NamedTuple):
    """When an object first stands clear in its soup, and the box around it then."""

    generation: int
    area: Rect


@lru_cache(maxsize=256)
def lifespan_of(recipe: Recipe, soup: int) -> int:
    things, rough = _final_objects(recipe, soup)
    last = max([rough + 64, *(thing.age for thing in things)])
    return settled_since(Evolution(recipe.soup(soup)), things, last, rough - 128, rough + 64)


def locate(recipe: Recipe, soup: int, apgcode: str) -> Sighting:
    """Where and when one such object appears in `recipe.soup(soup)`, which must leave one."""
    absent = LifeError(f"soup {soup:,} does not leave {apgcode[:100]}")
    if not recipe.rule.table:
        if not (identity := identified(recipe, soup)) or apgcode not in identity.places:
            raise absent
        return Sighting(identity.settles_at or 0, identity.places[apgcode][0])
    things, _ = _final_objects(recipe, soup)
    if not (found := next((thing for thing in things if thing.species.label == apgcode), None)):
        raise absent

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


def _final_objects(recipe: Recipe, soup: int) -> tuple[list[Thing], int]:
    """And the soup's rough lifespan."""
    load("engine.search")
    from engine.search.workspace import WORKSPACE_BYTES, ashes

    things, known = [], dict[int, list[Thing]]()
    with Lease(WORKSPACE_BYTES):
        [ash] = ashes(recipe, range(soup, soup + 1))
        for find in ash.finds:
            if (shape := int(find["shape"])) not in known:
                known[shape] = parted(recipe.rule, ash.points_of(find), LONGEST_PERIOD)
            corner, age = np.array([find["x"], find["y"], 0]), int(find["generation"])
            things += [Thing(part.species, part.corner + corner, age) for part in known[shape]]
    if ash.lifespans[0] < 0 or not all(known.values()):
        raise LifeError(f"soup {soup:,} does not settle")
    return things, int(ash.lifespans[0])
