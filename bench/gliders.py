"""Finding glider syntheses, and what someone who builds by hand waits for."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from time import process_time

from bench.common import Row, figure, under
from engine.formats import parse
from engine.pattern import Pattern
from engine.solve.gliders import every_collision, find_synthesis
from engine.solve.gliders.collisions import does_collide, near_pairs
from engine.solve.gliders.glider import Glider, comes_from_afar, drawn
from engine.solve.gliders.parts import studied
from engine.solve.gliders.shapes import salvo_of
from engine.universes import advance
from tests.support.parts import EATER, SNARK

_RANDOM_TARGETS = 50
# Still lifes that soups often leave, as apgcodes.
_COMMON = """
    xs4_33 xs6_696 xs7_2596 xs5_253 xs6_356 xs4_252 xs8_6996 xs7_25ac xs12_g8o653z11 xs6_25a4
    xs14_g88m952z121 xs8_69ic xs7_178c xs8_25ak8 xs6_39c xs14_69bqic xs8_35ac xs9_31ego xs8_3pm
    xs10_g8o652z01 xs6_bd xs14_g88b96z123 xs16_g88m996z1221 xs9_178ko xs9_4aar xs8_178k8 xs8_312ko
"""


def _left_by_three(chance: random.Random) -> Iterator[Pattern]:
    """What random collisions settle into. They are made without the search or its table."""
    while True:
        salvo = [
            Glider(chance.randrange(4), *(chance.randint(-8, 8) for _ in range(3)))
            for _ in range(3)
        ]
        left = advance(drawn(salvo, -80), 1080)
        is_settled = (
            left.bounds and max(left.bounds[2:]) <= 40 and advance(left, 2).same_cells(left)
        )
        if is_settled and comes_from_afar(salvo, -80):
            yield left


def _slowest(what: str, targets: list[Pattern], most: int) -> Row:
    times = []
    for target in targets:
        started = process_time()
        if find_synthesis(target, most, seconds=2).result == "found":
            times.append(process_time() - started)
    row = under(what, max(times), 2, " s", f" at worst; {len(times)} of {len(targets)} found")
    return row._replace(met=row.met and len(times) == len(targets))


def _cpu(what: str, action: Callable[[], object]) -> Row:
    started = process_time()
    action()
    return Row(what, f"{figure(process_time() - started)} s")


def gliders() -> Iterator[Row]:
    """Glider syntheses and collisions, by CPU time."""
    count = sum(does_collide(salvo_of(pair)) for pair in near_pairs())
    yield Row("Collisions of two gliders", str(count), "71", count == 71)
    left = _left_by_three(random.Random(1))
    randoms = [next(left) for _ in range(_RANDOM_TARGETS)]
    yield _slowest("Remains of three random gliders, from three", randoms, 3)
    stills = [parse(code) for code in _COMMON.split()]
    yield _slowest("Common still lifes, from four", stills, 4)
    snark, glider = parse(SNARK), drawn([Glider(0, 0, 0)], 0)
    for name, part in [("an eater", parse(EATER)), ("a Snark", snark)]:
        yield _cpu(f"Find where {name} works", partial(studied, part.cells.at(0, 0)))
    yield _cpu(
        "Every head-on collision of gliders", partial(every_collision, glider, glider.turned(2), 60)
    )
