"""How a session describes itself to pages and scripts."""

from typing import NamedTuple

from app.sessions.player import Player

_MAX_MARKS = 200


class Summary(NamedTuple):
    generation: int
    population: int
    rule: str
    playing: bool
    title: str
    source: str | None


def summary(player: Player) -> Summary:
    universe, head = player.timeline.universe, player.head
    population, rule = universe.view().population, str(universe.rule)
    title = player.document.title
    return Summary(universe.generation, population, rule, head.playing, title, head.source)


def page_status(player: Player, saving: bool) -> dict[str, object]:
    """Whatever a page shows that is not in a frame. It is sent when it changes."""
    timeline, jump = player.timeline, player.jump
    return {
        "type": "status",
        "title": player.document.title,
        "rule": str(timeline.universe.rule),
        "playing": player.head.playing,
        "rate": player.head.rate,
        "run": player.document.run,
        "start": str(timeline.generation_of(timeline.first_tick)),
        "jump": jump and str(timeline.generation_of(jump.tick)),
        "saving": saving,
        "source": player.head.source,
    }


def history(player: Player) -> dict[str, object]:
    """The present run: its extent, its population graph, and the generations that were edited."""
    timeline = player.timeline
    first, last = timeline.first_tick, timeline.last_tick
    ticks = (timeline.log.entries[index].tick for index in timeline.log.line[1:])
    marks = {(tick - first) * _MAX_MARKS // (last - first + 1): tick for tick in ticks}
    return {
        "start": timeline.generation_of(first),
        "end": timeline.generation_of(last),
        "populations": [(timeline.generation_of(t), n) for t, n in timeline.graph.since(first)],
        "edits": [timeline.generation_of(tick) for tick in marks.values()],
    }
