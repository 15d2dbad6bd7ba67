"""What an eater, a reflector or a conduit does with the signal that is drawn with it.

Without its signals, such a pattern is a *device*, which stays put and repeats. One signal is run
through it, and whatever comes out is taken away, as the next part of a circuit would take it: a
ship at the edge of the square, and an active signal where it stands. It counts only if the device
is then just as it would have been anyway. The repeat time comes from sending a second signal after
the first, ever sooner, until one of them goes wrong.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import count
from operator import or_
from typing import Literal, NamedTuple, NotRequired, TypedDict

import numpy as np

from engine.analysis.deadline import Deadline
from engine.analysis.signals import HERSCHEL, SHIP_PERIOD, Found, Track, track_of
from engine.analysis.square import shifted
from engine.analysis.things import box_of, with_states
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.supervisor import Lease

Role = Literal["eater", "reflector", "conduit"]

_LARGEST, _MARGIN = 256, 32  # cells a side, and the room around them
_MOST_SIGNALS, _LONGEST_PERIOD, _LONGEST_RUN = 8, 256, 2000
_SPARKS_GONE = 16  # such as the "ghost" that marks where a Herschel will come out
_MOST_ASTIR = 150  # cells that differ from the device, once an active signal has come out
_FREE_FOR = 10  # generations for which an active signal is undisturbed, if it has come out
_HERSCHELS_GLIDER = 21  # the age at which it leaves


class Signal(TypedDict):
    """It stands clear in `area` at `generation`. Only a ship has an apgcode and a direction."""

    name: str
    generation: int
    area: Rect
    apgcode: NotRequired[str]
    direction: NotRequired[str]


class Reaction(NamedTuple):
    role: Role
    input: Signal
    outputs: list[Signal]
    delay: int
    repeat_time: int


@dataclass
class _Run:
    """One signal's way through the device, from the age `start` on."""

    start: int
    boards: list[int]
    taken: dict[int, int] = field(default_factory=dict)  # the cells taken away, by age
    ships: list[tuple[int, Found]] = field(default_factory=list)  # that left, with the age

    @property
    def ages(self) -> range:
        return range(self.start, self.start + len(self.boards))

    def at(self, age: int) -> int:
        return self.boards[age - self.start]

    def until(self, last: int) -> "_Run":
        taken = {age: cells for age, cells in self.taken.items() if age <= last}
        ships = [one for one in self.ships if one[0] <= last]
        return _Run(self.start, self.boards[: last + 1 - self.start], taken, ships)

    def take(self, cells: int) -> None:
        self.boards[-1] ^= cells
        self.taken[self.ages[-1]] = self.taken.get(self.ages[-1], 0) | cells


class _Sighting(NamedTuple):
    age: int
    signal: Found


def reaction_of(pattern: Pattern, deadline: Deadline) -> Reaction | None:
    """Of several signals, it is for the first to arrive."""
    box = pattern.bounds
    if not (pattern.rule.is_life and box) or pattern.cells.planes or max(box[2:]) > _LARGEST:
        return None
    track = track_of((max(box[2:]) - 1) // _MARGIN * _MARGIN + 3 * _MARGIN)
    corner = np.array(
        [box.x - (track.side - box.width) // 2, box.y - (track.side - box.height) // 2]
    )
    cells = track.packed(with_states(pattern.cells) - (*corner, 0))
    ships, active = track.ships_in(cells), track.active_in(cells)
    # What looks like an active signal may be part of an oscillator.
    for signals in [ships + active, ships] if active else [ships]:
        rest = cells ^ reduce(or_, (one.cells for one in signals), 0)
        if 0 < len(signals) <= _MOST_SIGNALS and (phases := _phases(track, rest)):
            with Lease(4 * _LONGEST_RUN * track.side**2 // 8):
                device = _Device(track, phases, deadline, pattern.generation, corner.tolist())
                return device.reaction_to(signals)
    return None


def _phases(track: Track, cells: int) -> list[int] | None:
    """One period of a device, from age 0, without any sparks that were drawn with it."""
    seen = track.run(cells, _SPARKS_GONE)
    while seen[-1] and len(seen) <= _SPARKS_GONE + _LONGEST_PERIOD and not seen[-1] & track.border:
        if (later := track.step(seen[-1])) == seen[_SPARKS_GONE]:
            lap = seen[_SPARKS_GONE:]
            phases = [lap[(age - _SPARKS_GONE) % len(lap)] for age in range(len(lap))]
            return phases if phases[0] & cells == phases[0] else None
        seen.append(later)
    return None


@dataclass
class _Device:
    track: Track
    phases: list[int]
    deadline: Deadline
    generation: int  # at age 0
    corner: list[int]  # of the track, on the board

    def at(self, age: int) -> int:
        return self.phases[age % len(self.phases)]

    def reaction_to(self, signals: list[Found]) -> Reaction | None:
        arrivals = [_Sighting(age, one) for one in signals if (age := self._arrival(one)) >= 0]
        if not arrivals:
            return None
        arrival, signal = min(arrivals, key=lambda one: one.age)
        if not (outcome := self._outcome(self._begun(signal), arrival)):
            return None
        run, outputs = outcome
        role: Role = "conduit" if outputs else "eater"
        shape, shapes = signal.shape, [one.signal.shape for one in outputs]
        is_turned = any(one.move != shape.move for one in shapes)
        if is_turned and all(one.apgcode == shape.apgcode for one in shapes):
            role = "reflector"
        # A ship that only sets something off flies on as it was, and so has no delay.
        end = next((one.age for one in outputs if one.age > arrival), arrival)
        start = arrival if shape.move else 0
        delay = (end if outputs else run.ages[-1]) - start
        given, made = self._described(0, signal), [self._described(*one) for one in outputs]
        return Reaction(role, given, made, delay, self._repeat_time(run, start))

    def _arrival(self, signal: Found) -> int:
        """The last age at which it and the device are as if alone, or -1 if it misses."""
        cells = signal.cells
        for age in range(_LONGEST_RUN):
            if cells & self.track.border:
                break
            together, cells = self.track.step(cells | self.at(age)), self.track.step(cells)
            if together != cells | self.at(age + 1):
                return age
        return -1

    def _begun(self, signal: Found) -> _Run:
        """A ship starts as far back as it can, since its way in may cross another's way out."""
        start, cells = 0, signal.cells
        while signal.shape.move:
            earlier, age = shifted(cells, -signal.shape.move), start - SHIP_PERIOD
            if self.track.around(self.track.around(earlier)) & self.track.border:
                break
            if self.track.run(earlier | self.at(age), SHIP_PERIOD)[-1] != cells | self.at(start):
                break
            start, cells = age, earlier
        return _Run(start, [cells | self.at(start)])

    def _outcome(self, run: _Run, arrival: int) -> tuple[_Run, list[_Sighting]] | None:
        """A run that leaves the device as it was, and what comes out: any active signal first."""
        if self._finish(run, self.track.side**2):
            return run, self._ships_of(run)
        # A conduit may be made of several, so it is the last signal that has come out.
        for age in reversed(range(arrival + 1, run.ages.stop)):
            if (run.at(age) ^ self.at(age)).bit_count() <= _MOST_ASTIR:
                self.deadline.check()
                for signal in self.track.active_in(run.at(age) & ~self.at(age)):
                    for without, its_own in self._without(run, age, signal):
                        if self._finish(without, _MOST_ASTIR):
                            return without, [
                                _Sighting(age, signal),
                                *self._ships_of(without, its_own),
                            ]
        return None

    def _without(
        self, run: _Run, age: int, signal: Found
    ) -> Iterator[tuple[_Run, _Sighting | None]]:
        """Ways to take an active signal away. A Herschel first sends back a glider of its own."""
        alone = self.track.run(signal.cells, _HERSCHELS_GLIDER)
        free, later = age + _FREE_FOR, age + _HERSCHELS_GLIDER
        if free not in run.ages or run.at(free) & alone[_FREE_FOR] != alone[_FREE_FOR]:
            return  # it is only on its way to the next part of the device
        if signal.shape.name == HERSCHEL and later in run.ages:
            for glider in self.track.ships_in(alone[-1]):
                if run.at(later) & (body := alone[-1] ^ glider.cells) == body:
                    (without := run.until(later)).take(body)
                    yield without, _Sighting(later, glider)
        (without := run.until(age)).take(signal.cells)
        yield without, None

    def _finish(self, run: _Run, most_astir: int) -> bool:
        """Runs on, and says whether the device is left as it was."""
        seen = set()
        for age in range(run.ages[-1], _LONGEST_RUN):
            self.deadline.check()
            if run.at(age) & self.track.border:
                for ship in self.track.ships_in(run.at(age)):
                    if ship.cells & self.track.border:
                        run.take(ship.cells)
                        run.ships.append((age, ship))
            if (cells := run.at(age)) == self.at(age):
                return True
            is_wild = cells & self.track.border or (cells ^ self.at(age)).bit_count() > most_astir
            if is_wild or cells in seen:
                break
            seen.add(cells)
            run.boards.append(self.track.step(cells))
        return False

    def _ships_of(self, run: _Run, but: _Sighting | None = None) -> list[_Sighting]:
        """Each as it first stands clear, in order."""
        ships = []
        for last, ship in run.ships:
            lap, flight = self.track.run(shifted(ship.cells, -ship.shape.move), SHIP_PERIOD), {}
            for age in reversed(range(run.start, last)):
                laps, phase = divmod(age - last, SHIP_PERIOD)
                cells = shifted(lap[phase], (laps + 1) * ship.shape.move)
                if run.at(age) & self.track.around(cells) != cells:
                    break
                flight[age] = cells
            if not but or flight.get(but.age + SHIP_PERIOD) != shifted(
                but.signal.cells, ship.shape.move
            ):
                first = min(flight, default=last)
                ships.append(_Sighting(first, ship._replace(cells=flight.get(first, ship.cells))))
        return sorted(ships, key=lambda one: one.age)

    def _repeat_time(self, run: _Run, arrival: int) -> int:
        """The shortest gap that works, as do all longer ones that find the device in step."""
        stirs = [run.at(age) ^ self.at(age) for age in run.ages]
        reaches = [self.track.around(self.track.around(stir)) for stir in stirs]
        felt = reduce(or_, reaches)
        seen = [phase & felt for phase in self.phases]  # an oscillator beyond that is a bystander
        beat = next(beat for beat in count(1) if seen == seen[beat:] + seen[:beat])
        gap = (len(stirs) // beat + 1) * beat
        while gap > beat and self._can_follow(run, stirs, reaches, arrival, gap - beat):
            gap -= beat
        return gap

    def _can_follow(
        self, run: _Run, stirs: list[int], reaches: list[int], arrival: int, gap: int
    ) -> bool:
        """Two signals have to be run only while what they stir is within reach of each other."""
        self.deadline.check()

        def apart(time: int) -> int:
            first = stirs[time] if time < len(stirs) else 0
            return self.at(run.start + time) ^ first ^ stirs[time - gap]

        cells = None
        for time in range(gap, len(stirs) + gap - 1):
            if cells is None and time >= len(stirs):
                break
            if cells is None and not reaches[time] & stirs[time - gap]:
                continue
            cells = self.track.step(apart(time) if cells is None else cells)
            age = run.start + time + 1
            taken = run.taken.get(age, 0) | run.taken.get(age - gap, 0)
            if cells & taken != taken or (cells := cells ^ taken) & self.track.border:
                return False
            if cells == apart(time + 1):
                cells = None
            elif age <= arrival:  # they have collided on the way in
                return False
        return cells is None

    def _described(self, age: int, signal: Found) -> Signal:
        area = box_of(self.track.points(signal.cells)[:, :2] + self.corner)
        shape = signal.shape
        described = Signal(name=shape.name, generation=self.generation + age, area=area)
        if shape.apgcode and shape.direction:
            described["apgcode"], described["direction"] = shape.apgcode, shape.direction
        return described
