"""What a program that keeps live boards needs of the engine, beyond its public names."""

from engine.annotations import (
    MAX_ALL_LABELS,
    MAX_LABEL,
    MAX_LABELS,
    MAX_VIEWPOINTS,
    Annotations,
    Label,
    Opening,
    Viewpoint,
)
from engine.bitmap import Bitmap, blank
from engine.building import Mode, advanced, alone, laid, stepped
from engine.console import Console
from engine.conversion import carried_over, converted, no_such_state
from engine.errors import LimitError, ShortageError
from engine.foresight import HORIZON, Patch, foresee, patch_of
from engine.formats import WRITERS, extension_of, patterns_in, writer_for
from engine.formats.cautions import cautions
from engine.formats.pairs import read_pairs
from engine.geometry import PLANE, Rect, centred, enclosing
from engine.limits import MAX_GENERATION
from engine.loading import prepare, prepare_everything
from engine.packing import FIRST_LAYER, pack_changes
from engine.pattern import centred_if_outside
from engine.quadtree.cells import NOTHING, Cells, union
from engine.quadtree.render import MAX_ZOOM
from engine.quadtree.states import from_listed, put_in_state, to_states
from engine.rules import Rule
from engine.rules.palettes import palette_of
from engine.rules.tables.rule_file import read as read_rule_file
from engine.rules.tables.search import holding as holding_rule_file
from engine.rules.tables.search import looking_in
from engine.soup import soup
from engine.universe import Universe, open_universe, require_generation
from engine.view import View

__all__ = [
    "FIRST_LAYER",
    "HORIZON",
    "MAX_ALL_LABELS",
    "MAX_GENERATION",
    "MAX_LABEL",
    "MAX_LABELS",
    "MAX_VIEWPOINTS",
    "MAX_ZOOM",
    "NOTHING",
    "PLANE",
    "WRITERS",
    "Annotations",
    "Bitmap",
    "Cells",
    "Console",
    "Label",
    "LimitError",
    "Mode",
    "Opening",
    "Patch",
    "Rect",
    "Rule",
    "ShortageError",
    "Universe",
    "View",
    "Viewpoint",
    "advanced",
    "alone",
    "blank",
    "carried_over",
    "cautions",
    "centred",
    "centred_if_outside",
    "converted",
    "enclosing",
    "extension_of",
    "foresee",
    "from_listed",
    "holding_rule_file",
    "laid",
    "looking_in",
    "no_such_state",
    "open_universe",
    "pack_changes",
    "palette_of",
    "patch_of",
    "patterns_in",
    "prepare",
    "prepare_everything",
    "put_in_state",
    "read_pairs",
    "read_rule_file",
    "require_generation",
    "soup",
    "stepped",
    "to_states",
    "union",
    "writer_for",
]
