"""LifeViewer's scripts: the words between `[[` and `]]` in a pattern's comments.

Labels and points of interest are taken out of the comments on reading, and put back on writing.
Every other word stays where it was. A label's position counts from the pattern's top left, and a
view's from its middle. A word whose arguments make no sense is left alone, like any other.
"""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import takewhile

from msgspec.structs import replace
from PIL import ImageColor

from engine.annotations import MAX_LABEL, MAX_LABELS, Annotations, Label, Opening, Viewpoint
from engine.annotations.labels import MAX_ALL_LABELS, MAX_VIEWPOINTS, as_fraction, shifted
from engine.annotations.looks import Look
from engine.formats.waypoints import USUAL_GPS, Itinerary
from engine.geometry import Rect
from engine.pattern import Pattern
from engine.supervisor import report
from engine.words import t

_OPENING = re.compile(r"(?<!\S)\[\[(?!\S)")
_WORD = re.compile(r'"(?:[^"\\\n]|\\.)*+"(?!\S)|"[^\n]{0,2000}?"(?!\S)|\S+')
_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,20}/0*+[0-9]{1,20}|(?=\.?[0-9])[0-9]{0,20}\.?[0-9]{0,20})")
_USUAL_COLOUR = "#f0ffff"
_TOO_MANY = t(
    "Some labels, viewpoints or waypoints are past the limits, so they stay in the comments."
)
# These hold for every later label. Each has the most arguments that it takes.
_LABEL_SETTINGS = {"LABELALPHA": 1, "LABELT": 3, "LABELANGLE": 2, "LABELZOOMRANGE": 2}
_LABEL_SETTINGS |= {"LABELVIEWDIST": 1, "LABELSHADOW": 1, "LABELALIGN": 1}
_SETTING = re.compile(f"{_NUMBER.pattern}|FIXED|OFF|LEFT|RIGHT|CENTER")


def read_script(
    comments: Sequence[str], frame: Rect, generation: int
) -> tuple[list[str], Annotations, list[str]]:
    """The comments that are left, what was taken from them, and any notices."""
    text, script, kept, at = "\n".join(comments), _Script(frame, generation), [], 0
    for block in _blocks(text):
        report()
        for word in script.taken_from(block):
            kept.append(text[at : word.start()])
            at = word.end() + text.startswith(" ", word.end())
    lines = (line.split("\0") for line in "\0".join([*kept, text[at:]]).split("\n"))
    left = ["".join(parts) for parts in lines if len(parts) == 1 or "".join(parts).strip()]
    return left, script.annotations(), script.notices


def _blocks(text: str) -> Iterator[list[re.Match[str]]]:
    """The words of each, with its brackets. One may span lines."""
    at = 0
    while opening := _OPENING.search(text, at):
        block: list[re.Match[str]] = []
        for word in _WORD.finditer(text, opening.start()):
            if word[0] == "[[":  # any before it was never closed
                block = []
            block.append(word)
            if word[0] == "]]":
                break
        else:
            return
        at = block[-1].end()
        yield block


def _number(word: str) -> Fraction | None:
    return Fraction(word) if _NUMBER.fullmatch(word) else None


def _string(word: str) -> str | None:
    if len(word) < 2 or not word[0] == word[-1] == '"':
        return None
    return re.sub(r'\\([n"\\])', lambda mark: mark[1].replace("n", "\n"), word[1:-1])


def _zoom_of(number: Fraction) -> float | None:
    """A negative one is cells a pixel."""
    return round(float(number if number > 0 else -1 / number), 9) or None if number else None


def _first_generation(script: str) -> int:
    """Of a label with these other words. Its track starts then."""
    found = re.search(r"\bLABELT ([0-9]+)", script)
    return int(found[1][:18]) if found else 0


class _Script:
    def __init__(self, frame: Rect, generation: int) -> None:
        self.notices: list[str] = []
        self._frame, self._generation = frame, generation
        self._middle = frame.x + frame.width // 2, frame.y + frame.height // 2
        self._labels: list[Label] = []
        self._characters = 0
        self._style = Label("", 0, 0, scales=True)
        self._settings: dict[str, str] = {}
        self._start = Viewpoint("", *self._middle)
        self._viewpoints: list[Viewpoint] = []
        # What X, Y and ZOOM are about just now: the start, a viewpoint, a waypoint, or nothing.
        self._subject: str | None = "start"
        self._has_view = self._autostart = False
        self._speeds: dict[str, int] = {}
        self._look: Look | None = None
        self._itinerary = Itinerary()

    def annotations(self) -> Annotations:
        step = self._speeds.get("STEP", 1)
        rate = self._speeds.get("GPS", USUAL_GPS) * step if self._speeds else None
        journey = self._itinerary.journey(self._start, self._middle)
        view = self._start if self._has_view or self._itinerary.moves else None
        opening = Opening(view, rate, self._autostart, self._look, journey)
        return Annotations(tuple(self._labels), tuple(self._viewpoints), opening)

    def taken_from(self, block: list[re.Match[str]]) -> list[re.Match[str]]:
        """Act on a block's words, and say which of them leave the comments."""
        words, at, taken = [word[0] for word in block[1:-1]], 0, []
        is_about_viewpoint = bool(words) and words[0].startswith("POI")
        while at < len(words):
            is_about_viewpoint |= words[at] == "POI"
            count = self._take(words[at], [*words[at + 1 : at + 6], "", "", "", "", ""])
            if not count and is_about_viewpoint and self._subject == "viewpoint":
                script = f"{self._viewpoints[-1].script} {words[at]}".strip()
                count = self._describe_viewpoint("script", script)
            taken += block[1 + at : 1 + at + count]
            at += count or 1
        return block if words and len(taken) == len(words) else taken

    def _take(self, name: str, after: list[str]) -> int:
        """Act on a word. Says how many words, with this one, leave the comments."""
        match name:
            case "LABEL":
                return self._add_label(after)
            case "LABELSIZE" if 1 <= (size := _number(after[0]) or 0) <= 1000:
                self._style = replace(self._style, size=float(size), scales=after[1] != "FIXED")
                return 2 if self._style.scales else 3
            case "LABELTRACK" if after[0] == "FIXED":
                self._style = replace(self._style, track=(0, 0))
                return 2
            case "LABELTRACK" if all(map(_NUMBER.fullmatch, after[:2])):
                self._style = replace(self._style, track=(*map(float, map(Fraction, after[:2])),))
                return 3
            case "COLOR" | "COLOUR" if after[0] == "LABEL":
                return self._set_colour(after[1:])
            case _ if name in _LABEL_SETTINGS:
                fitting = [*takewhile(_SETTING.fullmatch, after[: _LABEL_SETTINGS[name]])]
                self._settings[name] = " ".join([name, *fitting])
                return 1 + len(fitting)
            case "POI":
                return self._add_viewpoint()
            case "X" | "Y" | "Z" | "ZOOM" if (number := _number(after[0])) is not None:
                return self._aim(name, number)
            case _ if self._subject == "viewpoint" and (string := _string(name)) is not None:
                return 0 if self._viewpoints[-1].name else self._describe_viewpoint("name", string)
            case "T" | "PAUSE" if (number := _number(after[0])) is not None:
                self._add_waypoint(name, number)
            case "THEME" if self._subject == "start":
                self._look = Look.of_theme(after[0]) or self._look
            case "STOP" | "LOOP" | "TRACK" | "TRACKBOX" | "TRACKLOOP" if (
                self._subject != "viewpoint"
            ):
                numbers = takewhile(_NUMBER.fullmatch, after)
                self._itinerary.direct(name, [*map(Fraction, numbers)])
            case "AUTOSTART":
                self._autostart = after[0] != "OFF"
            case "STEP" | "GPS" if self._subject == "start" and (_number(after[0]) or 0) >= 1:
                self._speeds[name] = min(int(Fraction(after[0])), 2**20)
            case _ if self._subject == "waypoint":
                self._itinerary.describe(name, after[0], _number(after[0]), _string(name))
        return 0

    def _add_waypoint(self, name: str, number: Fraction) -> None:
        """The words after `T 0` are still about the start."""
        if self._itinerary.is_full:
            self.notices, self._subject = [_TOO_MANY], None
        elif name != "T" or number or self._subject != "start":
            self._subject = "waypoint" if self._itinerary.add(name, number) else None

    def _add_label(self, after: list[str]) -> int:
        is_fixed = after[3] == "FIXED"
        text = _string(after[3 + is_fixed])
        if text is None or not all(map(_NUMBER.fullmatch, after[:3])):
            return 0
        self._characters += len(text)
        is_too_long = len(text) > MAX_LABEL or self._characters > MAX_ALL_LABELS
        if is_too_long or len(self._labels) == MAX_LABELS:  # before the costly fractions
            self.notices = [_TOO_MANY]
            return 0
        x, y, zoom = map(Fraction, after[:3])
        if not (scale := _zoom_of(zoom)):
            return 0
        script = " ".join(self._settings.values())
        label = replace(self._style, text=text, x=self._frame.x, y=self._frame.y, zoom=scale)
        since = self._generation + _first_generation(script) if any(label.track) else 0
        self._labels.append(replace(label.moved(x, y), since=since, script=script))
        return 5 + is_fixed

    def _set_colour(self, texts: list[str]) -> int:
        is_three = bool(re.fullmatch(r"(?:[0-9]{1,3} ){2}[0-9]{1,3}", " ".join(texts[:3])))
        try:
            channels = ImageColor.getrgb(f"rgb({','.join(texts[:3])})" if is_three else texts[0])
            colour = "#" + bytes(channels[:3]).hex()
        except ValueError:
            return 0
        self._style = replace(self._style, colour=None if colour == _USUAL_COLOUR else colour)
        return 5 if is_three else 3

    def _add_viewpoint(self) -> int:
        if len(self._viewpoints) == MAX_VIEWPOINTS:
            self.notices, self._subject = [_TOO_MANY], None
            return 0
        last = self._viewpoints[-1] if self._viewpoints else self._start
        self._viewpoints.append(Viewpoint("", last.x, last.y, last.zoom))
        self._subject = "viewpoint"
        return 1

    def _describe_viewpoint(self, field: str, text: str) -> int:
        if len(text) > MAX_LABEL:
            return 0
        self._viewpoints[-1] = replace(self._viewpoints[-1], **{field: text})
        return 1

    def _aim(self, name: str, number: Fraction) -> int:
        x, y = (shifted(middle, number) for middle in self._middle)
        field = name.lower() if name in ("X", "Y") else "zoom"
        change = {field: {"x": x, "y": y, "zoom": _zoom_of(number)}[field]}
        if self._subject == "viewpoint":
            self._viewpoints[-1] = replace(self._viewpoints[-1], **change)
            return 2
        if self._subject == "waypoint":
            self._itinerary.aim(field, _zoom_of(number) if field == "zoom" else float(number))
        if self._subject == "start":
            self._start, self._has_view = replace(self._start, **change), True
        return 0


def script_of(pattern: Pattern) -> Iterator[str]:
    frame = pattern.cells.bounds or Rect(0, 0, 0, 0)
    # The words in a label's `script` hold from there on, so those with fewer must come first.
    labels = sorted(pattern.annotations.labels, key=lambda label: label.script.count("LABEL"))
    before = _style_of(Label("", 0, 0, scales=True))
    for label in labels:
        style = _style_of(label)
        changes = [new for old, new in zip(before, style, strict=True) if old != new]
        now, before = label.at(pattern.generation + _first_generation(label.script)), style
        place = shifted(now.x, -frame.x), shifted(now.y, -frame.y), _zoom(label.zoom)
        yield _block(*changes, "LABEL", *place, _quoted(label.text))
    x, y = frame.x + frame.width // 2, frame.y + frame.height // 2
    for view in pattern.annotations.viewpoints:
        zoom = f"Z {_zoom(view.zoom)}" if view.zoom else ""
        words = "X", shifted(view.x, -x), "Y", shifted(view.y, -y), zoom
        yield _block("POI", *words, view.name and _quoted(view.name), view.script)


def _style_of(label: Label) -> list[str]:
    colour = bytes.fromhex((label.colour or _USUAL_COLOUR)[1:])
    track = " ".join(str(as_fraction(speed)) for speed in label.track)
    return [
        f"LABELSIZE {label.size:g}{'' if label.scales else ' FIXED'}",
        f"COLOR LABEL {' '.join(map(str, colour))}",
        f"LABELTRACK {track if any(label.track) else 'FIXED'}",
        label.script,
    ]


def _block(*words: object) -> str:
    return " ".join(["[[", *filter(None, map(str, words)), "]]"])


def _zoom(zoom: float) -> str:
    return f"{zoom if zoom >= 1 else -1 / zoom:.4f}".rstrip("0").rstrip(".")


def _quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text).replace("\n", r"\n") + '"'
