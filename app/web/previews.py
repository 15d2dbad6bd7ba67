"""What a reply shows of a pattern that is on no board: its size and its outline."""

import base64

from msgspec.structs import replace

from app.protocol.replies import Preview
from engine.annotations import recalled
from engine.cells import Cells, to_states
from engine.pattern import Pattern

_USUAL_SIDE = 512


def preview_of(pattern: Pattern, side: int = _USUAL_SIDE) -> Preview:
    def of(cells: Cells) -> Preview:
        rule, box = pattern.rule, cells.bounds
        full_rule = rule.full_name if rule.marks else None
        blank = Preview(
            recalled(pattern.name), str(rule), pattern.notices, 0, 0, full_rule=full_rule
        )
        if not box or max(box[2:]) >= 2**62:
            return blank
        zoom, shown = ((max(box[2:]) - 1) // side).bit_length(), cells.at(0, 0)
        area = box._replace(x=0, y=0).coarsened(zoom)
        pixels = base64.b64encode(
            to_states(shown.occupied if zoom else shown, area, zoom).tobytes()
        )
        picture = {"zoom": zoom, "columns": area.width, "pixels": pixels.decode()}
        return replace(blank, width=box.width, height=box.height, **picture)

    return replace(of(pattern.cells), unmarked=of(pattern.counted) if pattern.rule.marks else None)
