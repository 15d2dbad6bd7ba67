"""Looking back through one soup's life, for when its final objects came to be."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.analysis.objects import Species, Thing
from engine.cells.cells import Cells
from engine.cells.view import View
from engine.errors import LifeError
from engine.geometry import Rect
from engine.kernels.loading import load
from engine.search.parting import parted
from engine.search.slowly import identified
from engine.search.soups import Recipe
from engine.supervisor import Lease
from engine.universes.running import advance_in_slices
from engine.universes.universe import open_universe


class Sighting(NamedTuple):
    """When an object first stands clear in its soup, and the box around it then."""

    generation: int
    area: Rect


class _Object(NamedTuple):
    thing: Thing
    generation: int  # at which it was seen so

    def points(self, generation: int) -> NDArray[np.int64]:
        return self.thing.points(generation - self.generation)[:, :2]


@lru_cache(maxsize=256)
def lifespan_of(recipe: Recipe, soup: int) -> int:
    objects, rough = _final_objects(recipe, soup)

    def has_settled(view: View, generation: int) -> bool:
        points = [each.points(generation) for each in objects] or [np.zeros((0, 2), np.int64)]
        expected = np.concatenate(points)
        return view.population == len(expected) and view.cells() == Cells.from_points(expected)

    last = max([rough + 64, *(each.generation for each in objects)])
    return _first_generation(recipe, soup, has_settled, last, (rough - 128, rough + 64))


def locate(recipe: Recipe, soup: int, apgcode: str) -> Sighting:
    """Where and when one such object appears in `recipe.soup(soup)`, which must leave one."""
    absent = LifeError(f"soup {soup:,} does not leave {apgcode[:100]}")
    if not recipe.rule.table:
        if not (identity := identified(recipe, soup)) or apgcode not in identity.places:
            raise absent
        return Sighting(identity.settles_at or 0, identity.places[apgcode][0])
    objects, _ = _final_objects(recipe, soup)
    found = next((each for each in objects if each.thing.species.label == apgcode), None)
    if not found:
        raise absent

    def is_there(view: View, generation: int) -> bool:
        points = found.points(generation)
        area = _area_of(points).grown(1)
        x, y = (points - area[:2]).T
        expected, near = np.zeros((2, area.height, area.width), np.bool_)
        expected[y, x] = True
        for dx, dy in np.ndindex(3, 3):
            near[y + dy - 1, x + dx - 1] = True
        return np.array_equal(view.cells().to_array(area) & near, expected)

    generation = _first_generation(recipe, soup, is_there, found.generation)
    return Sighting(generation, _area_of(found.points(generation)))


def _area_of(points: NDArray[np.int64]) -> Rect:
    corner = points.min(axis=0)
    return Rect(*corner.tolist(), *(points.max(axis=0) - corner + 1).tolist())


def _final_objects(recipe: Recipe, soup: int) -> tuple[list[_Object], int]:
    """And the soup's rough lifespan."""
    load("engine.search")
    from engine.search.workspace import WORKSPACE_BYTES, ashes

    objects, known = [], dict[int, list[Species]]()
    with Lease(WORKSPACE_BYTES):
        [ash] = ashes(recipe, range(soup, soup + 1))
        for find in ash.finds:
            if (shape := int(find["shape"])) not in known:
                parts = parted(recipe.rule, ash.points_of(find)) or []
                known[shape] = [part.species() for part in parts]
            corner, seen_at = np.array([find["x"], find["y"], 0]), int(find["generation"])
            objects += [_Object(Thing(species, corner), seen_at) for species in known[shape]]
    if ash.lifespans[0] < 0 or not all(known.values()):
        raise LifeError(f"soup {soup:,} does not settle")
    return objects, int(ash.lifespans[0])


def _first_generation(
    recipe: Recipe,
    soup: int,
    holds: Callable[[View, int], bool],
    last: int,
    guesses: tuple[int, ...] = (),
) -> int:
    """By bisection, one at which something holds that did not just before. It holds at `last`."""
    earlier, before = recipe.soup(soup), -1
    universe, hints = open_universe(earlier), iter(guesses)
    while last - before > 1:
        middle = next((hint for hint in hints if before < hint < last), (before + last) // 2)
        advance_in_slices(universe, middle)
        if holds(view := universe.view(), middle):
            last = middle
            universe.restore(earlier.cells, earlier.generation)
        else:
            before, earlier = middle, replace(earlier, cells=view.cells(), generation=middle)
    return last
