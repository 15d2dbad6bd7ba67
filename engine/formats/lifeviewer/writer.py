"""Writing labels and viewpoints as comments that LifeViewer shows."""

from collections.abc import Iterator

from engine.annotations.labels import Label, Position, as_fraction, shifted
from engine.formats.lifeviewer.reader import USUAL_COLOUR
from engine.formats.lifeviewer.words import first_generation, quoted
from engine.geometry import Rect
from engine.pattern import Pattern


def script_of(pattern: Pattern) -> Iterator[str]:
    frame = pattern.cells.bounds or Rect(0, 0, 0, 0)
    # The words in a label's `script` hold from there on, so those with fewer must come first.
    labels = sorted(pattern.annotations.labels, key=lambda label: label.script.count("LABEL"))
    before = _style_of(Label("", 0, 0, scales=True))
    for label in labels:
        style = _style_of(label)
        changes = [new for old, new in zip(before, style, strict=True) if old != new]
        now, before = label.at(pattern.generation + first_generation(label.script)), style
        place = _number(now.x, frame.x), _number(now.y, frame.y), _zoom(label.zoom)
        yield _block(*changes, "LABEL", *place, quoted(label.text))
    x, y = frame.x + frame.width // 2, frame.y + frame.height // 2
    for view in pattern.annotations.viewpoints:
        zoom = f"Z {_zoom(view.zoom)}" if view.zoom else ""
        words = "X", _number(view.x, x), "Y", _number(view.y, y), zoom
        yield _block("POI", *words, view.name and quoted(view.name), view.script)


def _style_of(label: Label) -> list[str]:
    colour = bytes.fromhex((label.colour or USUAL_COLOUR)[1:])
    track = " ".join(str(as_fraction(speed)) for speed in label.track)
    return [
        f"LABELSIZE {label.size:g}{'' if label.scales else ' FIXED'}",
        f"COLOR LABEL {' '.join(map(str, colour))}",
        f"LABELTRACK {track if any(label.track) else 'FIXED'}",
        label.script,
    ]


def _block(*words: str) -> str:
    return " ".join(["[[", *filter(None, words), "]]"])


def _number(position: Position, origin: int) -> str:
    return str(shifted(position, -origin))


def _zoom(zoom: float) -> str:
    return f"{zoom if zoom >= 1 else -1 / zoom:.4f}".rstrip("0").rstrip(".")
