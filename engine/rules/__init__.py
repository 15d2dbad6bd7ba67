"""Rules and grids, with Golly's spellings and canonical names. Each family has a file."""

from engine.rules.neighbours import neighbours_of
from engine.rules.palettes import palette_of
from engine.rules.rule import LIFE, Rule
from engine.rules.tables.rule_file import read as read_rule_file
from engine.rules.tables.search import holding as holding_rule_file
from engine.rules.tables.search import looking_in
from engine.rules.turning import states_after

__all__ = [
    "LIFE",
    "Rule",
    "holding_rule_file",
    "looking_in",
    "neighbours_of",
    "palette_of",
    "read_rule_file",
    "states_after",
]
