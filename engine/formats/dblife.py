"""David Bell's dblife: plaintext with run counts, under a line that moves to its top left.

That line is editor keys, as in `2k5h@!`: two cells up and five to the left.
"""

import re

from engine.formats.header import header_of_comments
from engine.formats.runs import DIGITS, Alphabet, read_cells
from engine.formats.text import end_of_comments
from engine.pattern import Pattern

_CURSOR = re.compile(rb"[ \t]*+((?:[0-9]{0,20}[hjkl])*+)@![ \t]*+(?:\n|\Z)")
_ROWS_WITH_COUNTS = re.compile(rb"(?=[0-9.\s]*+O)[.O\s]*+[1-9][0-9]*+[.O][0-9.O\s]*+(?:\n!|\Z)")
_ROWS = Alphabet(b".", b"Oo*", space=b" \t", comment=b"!", digits=DIGITS)


def recognises(head: bytes) -> bool:
    start = end_of_comments(head)
    return bool(_CURSOR.match(head, start) or _ROWS_WITH_COUNTS.match(head, start))


def read(text: bytes) -> Pattern:
    start = end_of_comments(text)
    header, moved = header_of_comments(text[:start]), dict.fromkeys(b"hjkl", 0)
    if cursor := _CURSOR.match(text, start):
        start = end_of_comments(text, cursor.end())
        for count, key in re.findall(rb"([0-9]*)(.)", cursor[1]):
            moved[ord(key)] += int(count or 1)
    left, down, up, right = moved.values()
    return header.pattern(read_cells(text, start, _ROWS, (right - left, down - up))[0])
