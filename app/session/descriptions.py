"""How a session describes itself to pages and scripts."""

from dataclasses import replace
from typing import NamedTuple

from app.history.document import Document
from app.protocol.replies import History, Summary
from app.session.graph_filler import GraphFiller
from app.session.motion import Motion
from engine.annotations import PALETTES, Annotations
from engine.cells import NOTHING, View
from engine.pattern import Pattern
from engine.rules import Rule, neighbours_of, palette_of
from engine.words import message_of

_MAX_MARKS = 200


class Snapshot(NamedTuple):
    """The present, as any thread may keep it."""

    blank: Pattern  # all but the cells
    view: View
    rate: int | None
    paces: dict[int, int | None]  # for the head of a copy
    lineage: int
    shown_title: str

    def pattern(self) -> Pattern:
        """Copying the cells is real work, which falls on the caller."""
        return replace(self.blank, cells=self.view.cells().compact())


def snapshot(document: Document) -> Snapshot:
    universe, notes, head = document.timeline.universe, document.notes, document.head
    about = document.title, notes.author, notes.comments
    annotations = Annotations(notes.labels, notes.viewpoints, notes.opening, notes.console)
    blank = Pattern(NOTHING, universe.rule, universe.generation, *about, annotations=annotations)
    paces = {0: document.rate} if document.run in head.paces else {}
    lineage = document.timeline.now.short_lineage
    return Snapshot(blank, universe.view(), head.rate, paces, lineage, document.shown_title)


def summary(document: Document) -> Summary:
    universe, head = document.timeline.universe, document.head
    about = universe.generation, universe.view().population, universe.rule
    return summary_of(*about, head.playing, document.title, head.source)


def summary_of(
    generation: int, population: int, rule: Rule, playing: bool, title: str, source: str | None
) -> Summary:
    states = rule.states, rule.full_name if rule.marks else None
    return Summary(generation, population, str(rule), playing, title, source, *states)


def history(document: Document, graph_filler: GraphFiller) -> History:
    graph_filler.begin()
    timeline, log = document.timeline, document.timeline.log
    first, samples = timeline.first_tick, timeline.graph.since(timeline.first_tick)
    last = document.last_tick
    ticks = (log.entries[index].tick for index in log.line[1:])
    marks = {(tick - first) * _MAX_MARKS // (last - first + 1): tick for tick in ticks}
    return History(
        start=timeline.generation_of(first),
        end=timeline.generation_of(last),
        populations=[(timeline.generation_of(tick), count) for tick, count in samples],
        edits=[timeline.generation_of(tick) for tick in marks.values()],
        gaps=[[*map(timeline.generation_of, gap)] for gap in document.gaps],
        filling=graph_filler.is_under_way or not document.is_caught_up,
    )


def status(document: Document, motion: Motion, saving: bool) -> dict[str, object]:
    """Whatever a page shows that is not in a frame. It is sent when it changes."""
    timeline, head, destination = document.timeline, document.head, motion.destination
    rule = timeline.universe.rule
    icons = rule.file and rule.file.icons
    return {
        "type": "status",
        "title": document.shown_title,
        "rule": str(rule),
        "full_rule": rule.full_name,
        "marks": rule.marks,
        "palette": palette_of(rule) if rule.states > 2 else None,
        "neighbours": neighbours_of(rule)._asdict(),
        "look": document.notes.look,
        "colours": PALETTES[document.notes.look.palette].as_dict(),
        "has_file": rule.file is not None,
        "icons": icons and {"version": icons.version, "tinted": icons.is_grey},
        "playing": head.playing,
        "rate": document.rate,
        "run": document.run,
        "start": str(timeline.generation_of(timeline.first_tick)),
        "jump": None if destination is None else str(timeline.generation_of(destination)),
        "saving": saving,
        "busy": motion.is_held_up(),
        "problem": motion.problem and message_of(motion.problem),
        "source": head.source,
    }
