"""Reading a script. A word whose arguments make no sense is left alone, like any other."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import takewhile

from msgspec.structs import replace
from PIL import ImageColor

from engine.annotations.labels import (
    MAX_ALL_LABELS,
    MAX_LABEL,
    MAX_LABELS,
    MAX_VIEWPOINTS,
    Annotations,
    Label,
    Opening,
    Viewpoint,
    shifted,
)
from engine.formats.lifeviewer.words import Word, blocks, first_generation, without
from engine.geometry import Rect
from engine.supervisor import report

USUAL_COLOUR = "#f0ffff"
TOO_MANY = "Some labels or viewpoints are past the limits, so they stay in the comments."
_USUAL_GPS = 60
_MOST_ARGUMENTS = 6
# These hold for every later label. Each has the most arguments that it takes.
_LABEL_SETTINGS = {"LABELALPHA": 1, "LABELT": 3, "LABELANGLE": 2, "LABELZOOMRANGE": 2}
_LABEL_SETTINGS |= {"LABELVIEWDIST": 1, "LABELSHADOW": 1, "LABELALIGN": 1}
_CHOICES = ("FIXED", "OFF", "LEFT", "RIGHT", "CENTER")


def read(
    comments: Sequence[str], frame: Rect, generation: int
) -> tuple[list[str], Annotations, list[str]]:
    """The comments that are left, what was taken from them, and any notices."""
    text, script = "\n".join(comments), _Script(frame, generation)
    for block in blocks(text):
        report()
        script.read_block(block)
    if not script.taken:
        return [*comments], script.annotations(), script.notices
    left = [line.strip() for line in without(text, script.taken).split("\n")]
    return left, script.annotations(), script.notices


def _zoom_of(number: Fraction | None) -> float | None:
    """A negative one is cells a pixel."""
    return round(float(number if number > 0 else -1 / number), 9) or None if number else None


class _Script:
    def __init__(self, frame: Rect, generation: int) -> None:
        self.taken: list[Word] = []
        self.notices: list[str] = []
        self._frame, self._generation = frame, generation
        self._middle = frame.x + frame.width // 2, frame.y + frame.height // 2
        self._labels: list[Label] = []
        self._characters = 0
        self._style = Label("", 0, 0, scales=True)
        self._settings: dict[str, str] = {}
        self._start = Viewpoint("", *self._middle)
        self._viewpoints: list[Viewpoint] = []
        # What X, Y and ZOOM are about just now: the start, a point of interest, or neither.
        self._subject: str | None = "start"
        self._has_view = self._autostart = False
        self._speeds: dict[str, int] = {}

    def annotations(self) -> Annotations:
        step = self._speeds.get("STEP", 1)
        rate = self._speeds.get("GPS", _USUAL_GPS) * step if self._speeds else None
        opening = Opening(self._start if self._has_view else None, rate, self._autostart)
        return Annotations(tuple(self._labels), tuple(self._viewpoints), opening)

    def read_block(self, block: list[Word]) -> None:
        words, at, taken = block[1:-1], 0, []
        is_about_viewpoint = bool(words) and words[0].text.startswith("POI")
        while at < len(words):
            name, arguments = words[at].text, words[at + 1 : at + 1 + _MOST_ARGUMENTS]
            is_about_viewpoint |= name == "POI"
            count = self._take(words[at], arguments)
            if not count and is_about_viewpoint and self._subject == "viewpoint":
                count = self._keep_with_viewpoint(name)
            taken += words[at : at + count]
            at += count or 1
        self.taken += block if words and len(taken) == len(words) else taken

    def _take(self, word: Word, arguments: list[Word]) -> int:
        """Act on a word. Says how many words, with this one, leave the comments."""
        name, texts = word.text, [argument.text for argument in arguments]
        first, second, *_ = [*(argument.number for argument in arguments), None, None]
        if name == "LABEL":
            return self._add_label(arguments)
        if name == "LABELSIZE" and first and 1 <= first <= 1000:
            is_fixed = texts[1:2] == ["FIXED"]
            self._style = replace(self._style, size=float(first), scales=not is_fixed)
            return 2 + is_fixed
        if name == "LABELTRACK" and texts[:1] == ["FIXED"]:
            self._style = replace(self._style, track=(0, 0))
            return 2
        if name == "LABELTRACK" and first is not None and second is not None:
            self._style = replace(self._style, track=(float(first), float(second)))
            return 3
        if name in ("COLOR", "COLOUR") and texts[:1] == ["LABEL"]:
            return self._set_colour(texts[1:])
        if name in _LABEL_SETTINGS:
            return self._set_for_labels(name, arguments[: _LABEL_SETTINGS[name]])
        if name == "POI":
            return self._add_viewpoint()
        if name in ("X", "Y", "Z", "ZOOM") and first is not None:
            return self._aim(name, first)
        if (string := word.string) is not None and self._subject == "viewpoint":
            return self._name_viewpoint(string)
        self._note(name, first, texts)
        return 0

    def _note(self, name: str, number: Fraction | None, texts: list[str]) -> None:
        if name in ("T", "PAUSE") and number is not None:  # a waypoint, which is not played
            self._subject = None
        elif name == "AUTOSTART":
            self._autostart = texts[:1] != ["OFF"]
        elif name in ("STEP", "GPS") and self._subject == "start" and number and number >= 1:
            self._speeds[name] = min(int(number), 2**20)

    def _add_label(self, arguments: list[Word]) -> int:
        x, y, zoom, *_ = [*(argument.number for argument in arguments), None, None, None]
        rest = arguments[3:]
        is_fixed = bool(rest) and rest[0].text == "FIXED"
        text = rest[is_fixed].string if rest[is_fixed:] else None
        if x is None or y is None or not (scale := _zoom_of(zoom)) or text is None:
            return 0
        self._characters += len(text)
        is_too_long = len(text) > MAX_LABEL or self._characters > MAX_ALL_LABELS
        if is_too_long or len(self._labels) == MAX_LABELS:
            self.notices = [TOO_MANY]
            return 0
        script = " ".join(self._settings.values())
        label = replace(self._style, text=text, x=self._frame.x, y=self._frame.y, zoom=scale)
        since = self._generation + first_generation(script) if any(label.track) else 0
        self._labels.append(replace(label.moved(x, y), since=since, script=script))
        return 5 + is_fixed

    def _set_colour(self, texts: list[str]) -> int:
        is_three = bool(re.fullmatch(r"(?:[0-9]{1,3} ){2}[0-9]{1,3}", " ".join(texts[:3])))
        try:
            channels = ImageColor.getrgb(f"rgb({','.join(texts[:3])})" if is_three else texts[0])
            colour = "#" + bytes(channels[:3]).hex()
        except (ValueError, IndexError):
            return 0
        self._style = replace(self._style, colour=None if colour == USUAL_COLOUR else colour)
        return 5 if is_three else 3

    def _set_for_labels(self, name: str, arguments: list[Word]) -> int:
        fitting = [*takewhile(lambda w: w.number is not None or w.text in _CHOICES, arguments)]
        self._settings[name] = " ".join([name, *(word.text for word in fitting)])
        return 1 + len(fitting)

    def _add_viewpoint(self) -> int:
        if len(self._viewpoints) == MAX_VIEWPOINTS:
            self.notices, self._subject = [TOO_MANY], None
            return 0
        last = self._viewpoints[-1] if self._viewpoints else self._start
        self._viewpoints.append(Viewpoint("", last.x, last.y, last.zoom))
        self._subject = "viewpoint"
        return 1

    def _name_viewpoint(self, name: str) -> int:
        if self._viewpoints[-1].name or len(name) > MAX_LABEL:
            return 0
        self._viewpoints[-1] = replace(self._viewpoints[-1], name=name)
        return 1

    def _keep_with_viewpoint(self, word: str) -> int:
        script = f"{self._viewpoints[-1].script} {word}".strip()
        if len(script) > MAX_LABEL:
            return 0
        self._viewpoints[-1] = replace(self._viewpoints[-1], script=script)
        return 1

    def _aim(self, name: str, number: Fraction) -> int:
        x, y = (shifted(middle, number) for middle in self._middle)
        change = (
            {"x": x} if name == "X" else {"y": y} if name == "Y" else {"zoom": _zoom_of(number)}
        )
        if self._subject == "viewpoint":
            self._viewpoints[-1] = replace(self._viewpoints[-1], **change)
            return 2
        if self._subject == "start":
            self._start, self._has_view = replace(self._start, **change), True
        return 0
