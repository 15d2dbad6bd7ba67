"""A board's next generations as frames, from which a page makes a picture or a video."""

from collections.abc import Iterator

from app.stream.frames import FrameSource, Window
from engine.pattern import Pattern
from engine.supervisor import Lease, clock, gather, report
from engine.universes import advance_until, open_universe, require_generation


def film_of(pattern: Pattern, window: Window, count: int, seconds: float) -> bytes:
    """Each frame comes after its length in four bytes. The first is of the pattern as it is."""
    require_generation(pattern.generation + count - 1)

    def pieces() -> Iterator[bytes]:
        universe, shot, deadline = open_universe(pattern), None, clock() + seconds
        for done in range(count):
            report(done / count)
            advance_until(universe, pattern.generation + done, deadline)
            state = FrameSource(universe.view(), universe.generation, done + 1, 0, (), 0)
            frame, shot = state.frame(shot, window)
            yield len(frame).to_bytes(4, "little") + frame

    with Lease() as lease:
        return gather(pieces(), lease)
