"""Draw the thumbnails of the gallery and the machines (`make thumbnails`).

They are kept as files, so that showing them never waits for anything to compile or run.
"""

import lifecast
from engine.circuits.machines import PICTURES
from engine.geometry import Rect, centred
from engine.library.gallery import STARTERS
from engine.library.machines import MACHINES
from engine.pictures.stills import draw, thumbnail
from engine.rules import neighbours_of
from tests.support.server import ROOT

FOLDER = ROOT / "app" / "static"
FRAMES, MILLISECONDS, WIDTH, HEIGHT = 40, 120, 192, 144


def frames_of(starter):
    area = centred(starter.width, starter.width * HEIGHT // WIDTH)
    area = area._replace(x=area.x + starter.centre[0], y=area.y + starter.centre[1])
    pattern = lifecast.advance(starter.pattern(), starter.first)
    for _ in range(FRAMES):
        # Hexagons lean, so they get more room, and the middle is kept.
        lean = HEIGHT // 2 if neighbours_of(pattern.rule).lattice == "hexagonal" else 0
        frame = draw(pattern.cells, pattern.rule, area, WIDTH + lean, HEIGHT)
        left, top = (frame.width - WIDTH) // 2, (frame.height - HEIGHT) // 2
        yield frame.crop((left, top, left + WIDTH, top + HEIGHT)) if lean else frame
        pattern = lifecast.advance(pattern, starter.every)


def picture_of(machine):
    """What it first shows, after a few ticks."""
    pattern = machine.pattern()
    console, view = pattern.annotations.console, pattern.annotations.opening.view
    age = 0 if console.kind == "wonder" else console.settles_at + 23 * console.period or 36
    later = lifecast.advance(pattern, age)
    area = Rect(view.x - view.span[0] // 2, view.y - view.span[1] // 2, *view.span)
    return thumbnail(later.cells.cropped(area), later.rule, WIDTH, HEIGHT)


if __name__ == "__main__":
    for name, machine in MACHINES.items():
        (PICTURES / f"{name}.png").write_bytes(picture_of(machine))
    for name, starter in STARTERS.items():
        first, *rest = frames_of(starter)
        first.save(FOLDER / f"{name}.gif", append_images=rest, duration=MILLISECONDS, loop=0)
