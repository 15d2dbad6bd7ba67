"""Say what a pattern is by running it. Whatever cannot be shown in time is `unknown`."""

import math
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict, replace

from engine.analysis.deadline import Deadline, OutOfTimeError
from engine.analysis.engines import Emission, Engine, engine_of, switch_engine_name
from engine.analysis.evolution import FAR_AHEAD, LONGEST_PERIOD, Evolution, without_idle_marks
from engine.analysis.lasting import coming_round, lasting_period, settled_since
from engine.analysis.names import id_of, links_to, name_of
from engine.analysis.neighbourhoods import has_plain_neighbourhoods
from engine.analysis.objects import MAX_CELLS, Separator
from engine.analysis.reactions import Role, Signal, reaction_of
from engine.analysis.rotor import PeriodMap, heat_of, rotor_of
from engine.analysis.rule_range import Rules, rules_of
from engine.analysis.strictness import Strictness, strictness_of
from engine.analysis.things import (
    BYTES_A_POINT,
    Cycle,
    Points,
    Thing,
    apgcode_in,
    box_of,
    wrapped,
)
from engine.errors import LifeError, LimitError
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.rules import Rule
from engine.supervisor import Lease, stage
from engine.universes.running import prepare
from engine.words import t

Kind = Literal["still-life", "oscillator", "spaceship", "growing", "settles", "dies", "unknown"]

_MOST_SIGHTINGS, _BYTES_A_SIGHTING = 1_000_000, 150  # the live cells of all phases together


class Identity(Struct, frozen=True, omit_defaults=True):
    """Fields that do not apply are None. `settles_at` is a generation number, not an offset."""

    kind: Kind
    period: int | None = None
    dx: int | None = None
    dy: int | None = None
    speed: str | None = None
    apgcode: str | None = None
    name: str | None = None
    library: str | None = None  # its id in the atlas
    settles_at: int | None = None
    census: dict[str, int] | None = None
    unsettled_after: int | None = None  # how many generations an unknown pattern stayed restless
    # Where the census's objects are, when the pattern has just settled.
    places: dict[str, list[Rect]] = {}
    final_population: int | None = None  # at `settles_at`
    emits: list[Emission] | None = None  # each period
    heat: float | None = None
    volatility: float | None = None
    strict_volatility: float | None = None
    period_map: PeriodMap | None = None
    links: dict[str, str] | None = None
    strictness: Strictness | None = None
    parts: list[str] | None = None  # of a pseudo or quasi still life, as apgcodes
    rules: Rules | None = None
    role: Role | None = None
    input: Signal | None = None
    outputs: list[Signal] | None = None
    delay: int | None = None
    repeat_time: int | None = None

    def as_dict(self) -> dict[str, Any]:
        """Without `places`, or any field that does not apply."""
        values = asdict(self) | {"places": None}
        return {name: value for name, value in values.items() if value is not None}

    def __repr__(self) -> str:
        return f"Identity({', '.join(f'{k}={value!r}' for k, value in self.as_dict().items())})"


def named(identity: Identity, name: str | None, rule: Rule) -> Identity:
    links = links_to(name, identity.apgcode, rule)
    return replace(identity, name=name, library=name and id_of(name), links=links)


def driven_by(engine: Engine) -> Identity:
    period, dx, dy = engine.cycle
    identity = Identity("growing", period, emits=engine.emits)
    return replace(identity, dx=dx, dy=dy, speed=_speed(engine.cycle)) if dx or dy else identity


def identify(pattern: Pattern, seconds: float = 20) -> Identity:
    """What the pattern is, as far as can be found in about this long."""
    pattern = without_idle_marks(pattern)
    prepare(pattern.rule)
    evolution = Evolution(pattern, Deadline(seconds * 0.8))
    with suppress(OutOfTimeError, LimitError), stage(0, 0.8):
        return _investigate(evolution)
    unknown = Identity("unknown", unsettled_after=evolution.unsettled_after)
    with suppress(OutOfTimeError, LimitError), stage(0.8, 1):
        evolution = Evolution(pattern, Deadline(seconds * 0.2))
        if _keeps_growing(evolution):
            return Identity("growing")
    return unknown


class Stepped(NamedTuple):
    """A piece at some generation: so many after it began, moved by (dx, dy)."""

    generations: int
    dx: int = 0
    dy: int = 0


def stepped(piece: Pattern, generations: int, seconds: float) -> Stepped:
    """Life cannot be run backwards, but whatever repeats was once as it will be again."""
    if generations >= 0:
        return Stepped(generations)
    found = identify(piece.with_rule(piece.rule.on(None)), seconds)
    if found.kind not in ("still-life", "oscillator", "spaceship"):
        raise LifeError(t("only an oscillator or a spaceship can be stepped back before its start"))
    laps, rest = divmod(generations, found.period or 1)
    return Stepped(rest, laps * (found.dx or 0), laps * (found.dy or 0))


def _investigate(evolution: Evolution) -> Identity:
    """Runs it ever further, until it dies, repeats, or shows a trend that holds far ahead too."""
    separator, age = Separator(evolution), 64
    while True:
        evolution.extend(age)
        if not evolution.populations[-1]:
            death = evolution.pattern.generation + len(evolution.populations) - 1
            return Identity("dies", settles_at=death, census={})
        if evolution.cycle:
            return _repeating(evolution, separator, evolution.cycle)
        if trend := evolution.population_trend():
            period, gain = trend
            verdict = _growing(evolution, age, period, gain) or (
                _settled(evolution, separator, age, period) if gain == 0 else None
            )
            if verdict:
                return _with_reaction(verdict, evolution)
        age += age // 4


def _with_reaction(identity: Identity, evolution: Evolution) -> Identity:
    if (identity.settles_at or 0) > evolution.pattern.generation:
        with suppress(OutOfTimeError, LimitError):  # the kind is known by now
            if reaction := reaction_of(evolution.pattern, evolution.deadline):
                return replace(identity, **reaction._asdict())
    return identity


def _repeating(evolution: Evolution, separator: Separator, cycle: Cycle) -> Identity:
    period, dx, dy = cycle
    identity = Identity("still-life" if period == 1 else "oscillator", period)
    if dx or dy:
        identity = Identity("spaceship", period, dx, dy, _speed(cycle))
    rule, sightings = evolution.pattern.rule, sum(evolution.populations[:period])
    # Under B0 all of space changes, and walls are no part of an object.
    is_measurable = not (rule.strobes or rule.marks) and sightings <= _MOST_SIGHTINGS
    phase = cache(evolution.points_at) if is_measurable else evolution.points_at
    with suppress(OutOfTimeError):  # the kind is known by now, and is worth reporting alone
        code = apgcode_in(evolution.pattern, cycle, phase)
        identity = named(replace(identity, apgcode=code), name_of(code, rule), rule)
        if is_measurable:
            with suppress(LimitError), Lease(_BYTES_A_SIGHTING * sightings):
                identity = _measured(identity, evolution, cycle, [*map(phase, range(period))])
        if not (identity.name or identity.strictness):
            things = separator.separate(0, period, period)
            if things and len(things) > 1:
                identity = _with_census(identity, things, 0, rule)
    return identity


def _measured(
    identity: Identity, evolution: Evolution, cycle: Cycle, phases: list[Points]
) -> Identity:
    rule = evolution.pattern.rule
    if identity.kind != "still-life":
        identity = replace(identity, heat=heat_of(phases, cycle))
    if identity.kind == "oscillator" and (rotor := rotor_of(phases, evolution.deadline)):
        identity = replace(identity, **rotor._asdict())
    if not has_plain_neighbourhoods(phases, rule):
        return identity
    identity = replace(identity, rules=rules_of(phases, rule))
    if identity.kind == "still-life" and (found := strictness_of(phases[0], rule)):
        strictness, parts = found
        identity = replace(identity, strictness=strictness)
        if len(parts) > 1:
            identity = replace(identity, parts=[part.species.label for part in parts])
            identity = _with_census(identity, parts, 0, rule)
    return identity


def _speed(cycle: Cycle) -> str:
    slow, fast = sorted((abs(cycle.dx), abs(cycle.dy)))
    if 0 < slow < fast:
        return f"({fast},{slow})c/{cycle.period} oblique"
    shared = math.gcd(fast, cycle.period)
    cells, generations = fast // shared, cycle.period // shared
    fraction = f"{cells if cells > 1 else ''}c{f'/{generations}' if generations > 1 else ''}"
    return f"{fraction} {'diagonal' if slow else 'orthogonal'}"


def _growing(evolution: Evolution, age: int, period: int, gain: int) -> Identity | None:
    if gain <= 0 or evolution.pattern.rule.grid:
        return None
    expected = evolution.populations[age] + gain * FAR_AHEAD
    if evolution.at(age + period * FAR_AHEAD).population != expected:
        return None
    with suppress(OutOfTimeError, LimitError):  # the kind is known by now
        if engine := engine_of(evolution, age, period):
            identity = driven_by(engine)
            name = switch_engine_name(engine, rule := evolution.pattern.rule)
            return named(identity, name, rule)
        if evolution.populations[age] <= MAX_CELLS:
            with Lease(BYTES_A_POINT * evolution.populations[age]):
                return Identity("growing", _machine_period(evolution, age, period))
    return Identity("growing")


def _machine_period(evolution: Evolution, age: int, population_period: int) -> int | None:
    """The period of a machine whose output cannot be counted, such as a wickstretcher.

    A gun stays at home and a puffer leads the way, so those are the places to look. Debris and
    gliders repeat there too, but more quickly.
    """
    home, bounds = evolution.pattern.cells.bounds, evolution.at(age).bounds
    assert home and bounds
    reach = max(bounds.width, bounds.height) // 4

    def neighbourhoods(later: int) -> list[bytes]:
        cells = evolution.at(age + later)
        points = cells.points()
        tips = points[[*points.argmin(axis=0), *points.argmax(axis=0)]]
        around = [(points - tip)[abs(points - tip).max(axis=1) < reach] for tip in tips]
        return [part.tobytes() for part in (cells.cropped(home).points(), *around)]

    start, periods = neighbourhoods(0), dict[int, int]()
    for later in range(1, 4 * population_period + 1):
        if 4 * population_period % later == 0:
            for place, part in enumerate(neighbourhoods(later)):
                if part == start[place]:
                    periods.setdefault(place, later)
    return max(periods.values(), default=None)


def _keeps_growing(evolution: Evolution) -> bool:
    """Growth with no short period: the population doubles whenever the age is multiplied by 4."""
    if evolution.pattern.rule.grid:
        return False
    populations = [evolution.at(4**power).population for power in range(7, 11)]
    return all(0 < 2 * a < b for a, b in pairwise(populations))


def _settled(evolution: Evolution, separator: Separator, age: int, period: int) -> Identity | None:
    # A population can repeat sooner than its cells do.
    rule, longest = evolution.pattern.rule, max(16 * period, 32)
    things = separator.separate(age, period, longest)
    if things and (whole := lasting_period(evolution, things, age)):
        age = settled_since(evolution, things, age)
    elif rule.is_finite:  # nothing escapes, so the whole board must come round again
        age, whole = coming_round(evolution, age)
        later = evolution.of(evolution.at(whole), whole)
        age = evolution.first(lambda cells, past: cells == later.at(past), age)
        if not evolution.at(age):
            return Identity("dies", settles_at=evolution.pattern.generation + age, census={})
        things = separator.separate(age, period, longest)
    else:
        return None
    generation, population = evolution.pattern.generation + age, evolution.at(age).population
    identity = Identity("settles", whole, settles_at=generation, final_population=population)
    if rule.is_finite and not age:  # it never was unsettled
        evolution.extend(min(whole, LONGEST_PERIOD))
        if evolution.cycle:
            return _repeating(evolution, separator, evolution.cycle)
        identity = Identity("oscillator", whole)
    return _with_census(identity, things, age, rule) if things else identity


def _with_census(identity: Identity, things: list[Thing], age: int, rule: Rule) -> Identity:
    places: dict[str, list[Rect]] = {}
    for thing in things:
        box = box_of(thing.points(age))
        [[x, y]] = wrapped(np.array([box[:2]]), rule).tolist()
        places.setdefault(thing.species.label, []).append(box._replace(x=x, y=y))
    census = Counter({code: len(rects) for code, rects in places.items()})
    return replace(identity, census=dict(census.most_common()), places=places)
