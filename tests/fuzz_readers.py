"""Feed each reader mangled files for some minutes (`make fuzz`). Only a refusal may escape.

What is read must then work: be stored, written and read again, drawn or run.
Give the minutes, and then any readers by name: `make fuzz ARGS="2 lessons pictures"`.
"""

import gzip
import io
import json
import logging
import random
import sys
import time
import warnings
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import msgspec
from PIL import Image

import lifecast
from app.history.notes import notes_of
from app.lessons.documents import file_of, read_file, step_made_ready
from app.protocol.errors import RefusalError
from app.protocol.replies import Notes
from engine import links, programs
from engine.decoding import decoded
from engine.pictures import still
from engine.rules import Rule, palette_of
from tests.engine.formats.test_scripts import POST

TESTS = Path(__file__).parent
GLIDER = "x = 3, y = 3\nbo$2bo$3o!"
ANYWHERE = [b"9" * 19, b"4611686018427387904", b"-", b"0", b"\n", b"\xff", b"\0", "²٣".encode()]
JOURNEY = f"""#C [[ THEME Book T 0 X 1/3 ZOOM -4 TRACK .25 -1/4 STOP 90 LOOP 200 ]]
#C [[ T 10 Y 7 LINEAR THEME 11 "On" PAUSE 1.5 GPS 5 T 40 STEP 8 Z 16 TRACKBOX 1 2 3 4 ]]
{GLIDER}"""
SHEETS = [
    "   0  1  2\n0  0  1  0\n1  0  0  1\n2  1  1  1",
    "array([[0, 1, 0],\n       [0, 0, 1],\n       [1, 1, 1]], dtype=uint8)",
    "     [,1] [,2] [,3]\n[1,]    0    1    0\n[2,]    0    0    1\n[3,]    1    1    1",
    '"","x","y","alive"\n"1",1.0,0,TRUE\n"2",2e+00,1,FALSE\n"3",0,2,TRUE',
]


class Reader(NamedTuple):
    samples: Callable[[], list[bytes]]
    pieces: list[bytes]  # that mean something to it
    read: Callable[[bytes], None]


def words(text):
    return [word.encode() for word in text.split("|")]


def mangled(samples, pieces, chance):
    data = bytearray(chance.choice(samples))
    for _ in range(chance.choice([1, 1, 2, 3, 4])):
        at, other = chance.randint(0, len(data)), chance.choice(samples)
        splice = other[chance.randrange(len(other)) :][: chance.randint(1, 40)]
        insertion = chance.choice([b"", chance.randbytes(1), chance.choice(pieces), splice])
        data[at : at + chance.choice([0, 0, 1, 5, len(insertion), 1000])] = insertion
    return gzip.compress(data) if chance.random() < 0.02 else bytes(data)


def pattern_files():
    cases = sorted((TESTS / "engine/formats").glob("*-cases/*"))
    files = [path.read_bytes() for path in cases if path.suffix != ".json"]
    return [*filter(None, files), *(sheet.encode() for sheet in SHEETS * 5)]


def rule_files():
    cases = (TESTS / "engine/universes/rule-cases.jsonl").read_text().splitlines()
    texts = [text for case in cases if "@RULE" in (text := json.loads(case)["before"])]
    texts += [Rule.parse(name).file.text for name in ("WireWorld", "Langtons-Ant")] * 4
    return [text.encode() for text in texts[-12:]]


def archives():
    def archive(method):
        with zipfile.ZipFile(file := io.BytesIO(), "w", method) as packing:
            packing.writestr("a/glider.rle", GLIDER)
            packing.writestr("a.rule", rule_files()[0])
            packing.writestr("README.txt", POST)
        return file.getvalue()

    return [archive(zipfile.ZIP_STORED), archive(zipfile.ZIP_DEFLATED)]


def consoles():
    """A real machine's comments, over a few cells."""
    machines = lifecast.compile_circuit("a and b"), lifecast.compile_program("a = 1\nprint(a)")
    files = [lifecast.encode(machine.pattern, "mc").split(b"\n") for machine in machines]
    kept = [[line for line in lines if line.startswith(b"#C Lifecast")] for lines in files]
    return [b"\n".join([*lines, GLIDER.encode()]) for lines in kept]


def link_texts():
    queries = [
        {"pattern": "glider", "look": "ocean,trails,counts", "length": 6},
        {"rule": "B36/S23:T20+5,14", "rle": "bo$2bo$3o!"},
        {"rle": JOURNEY},
    ]
    found = [f"https://life.example/?{urlencode(query)}" for query in queries]
    found += ["https://life.example/patterns/glider", "catagolue.hatsya.com/object/xq4_153/b3s23"]
    return [link.encode() for link in (*found, "catagolue.hatsya.com/hashsoup/C1/k_abc12/b3s23")]


def pictures():
    def saved(format, mode):
        Image.radial_gradient("L").resize((24, 16)).convert(mode).save(file := io.BytesIO(), format)
        return file.getvalue()

    kinds = "PNG RGBA|PNG P|PNG I;16|JPEG RGB|GIF P|WEBP RGBA|AVIF RGB|BMP P|TIFF F|TIFF I|ICO RGBA"
    return [saved(*kind.split()) for kind in [*kinds.split("|"), "TIFF CMYK", "PPM L"]]


def lesson_files():
    """A step at a time, so that the mangled one is the one that is made ready."""
    files = sorted((TESTS.parent / "app/lessons").glob("*/*.toml"))
    steps = [step for path in files for step in path.read_bytes().split(b"[[steps]]")[1:]]
    return [b'title = "A lesson"\n[[steps]]' + step for step in steps]


def read_pattern(data):
    pattern = links.parse(data)
    assert pattern.rule.world.contains(pattern.bounds)
    notes = notes_of(pattern)
    assert msgspec.json.decode(msgspec.json.encode(notes), type=Notes) == notes
    if pattern.rule.file:
        assert len(palette_of(pattern.rule)) == pattern.rule.states
        assert lifecast.parse(lifecast.encode(pattern)).rule == pattern.rule
        lifecast.advance(pattern, 1 if pattern.generation < 2**60 else 0)
    if notes.labels or notes.console or notes.opening.journey or notes.opening.look:
        again = lifecast.parse(lifecast.encode(pattern)).annotations
        assert len(again.labels) >= len(notes.labels)
        still(pattern, None, (64, 64))
    if notes.console and (program := notes.console.program):
        programs.values_of(program, pattern.cells)
        programs.is_broken(program, pattern.cells)


def read_picture(data):
    picture = lifecast.Pattern.from_image(io.BytesIO(data), 16, dither=bool(len(data) % 2))
    assert not picture.bounds or picture.bounds.right <= 16


def read_lesson(data):
    lesson = read_file(data)
    assert read_file(file_of(lesson)) == lesson
    handout, _ = step_made_ready(lesson, 1, links.parse)
    handout.brief()


def read_program(data):
    assert lifecast.compile_program(decoded(data)).pattern.annotations.console.program


def read_formula(data):
    assert lifecast.compile_circuit(decoded(data)).outputs


IN_PATTERNS = words(
    "$|!|#|#P |#R |#G |[M2]\n|x = 0, y = 0|:T|:P3,|LifeHistory|64 0 0 0 1\n|1 1 0 1 0\n|#CXRLE Pos="
    '|Gen=|[code]|```|!Rule: |yz|>|`|,|;|"|\t|[|]|x,y\n|2k@!|\x1a|, r = | words |...|1e3|nan'
)
IN_SCRIPTS = words(
    '#C [[ | ]]\n|LABEL 1 -2.5 -4 "a" |POI X 1/3 Z 2 |LABELTRACK .5 0 |COLOR LABEL | THEME | T '
    '| PAUSE | ZOOM 0 | 1/0 | .00000000000000000001 | LABELT 9 | TRACKLOOP 4 1 1 | AUTOSTART | "'
)
IN_RULES = words("@RULE A\n|\n@TABLE\n|\n@TREE\n|\nXPM\n|var |={|}|256|,")
IN_LESSONS = words('"|"""|[|]|=|\\|\\u0000|true|nan|1.5|[[steps]]\n|[steps.task]\n|\npar = |\r\n')
IN_PROGRAMS = words("while |if |else:|    |\t|print(|)| += | // | % | ** | and |not |break|#|=|é")
IN_FORMULAS = words("(|)| and | xor |not | = |;|1|é")

READERS = {
    "patterns": Reader(pattern_files, IN_PATTERNS + IN_SCRIPTS, read_pattern),
    "scripts": Reader(lambda: [POST.encode(), JOURNEY.encode()], IN_SCRIPTS, read_pattern),
    "rules": Reader(rule_files, IN_RULES + IN_PATTERNS, read_pattern),
    "archives": Reader(archives, [b"PK\x01\x02", b"\xff" * 4], read_pattern),
    "consoles": Reader(consoles, words('"|[|]|{|}|,|null|99999'), read_pattern),
    "links": Reader(link_texts, words("&|%|%23|=|+|/|&rule=|&look=|)"), read_pattern),
    "pictures": Reader(pictures, [b"\xff" * 4, b"\0" * 4, b"\x7f\xff"], read_picture),
    "lessons": Reader(lesson_files, IN_LESSONS, read_lesson),
    "programs": Reader(
        lambda: [text.encode() for text in programs.EXAMPLES.values()], IN_PROGRAMS, read_program
    ),
    "formulas": Reader(
        lambda: words("(a xor b) and not c|sum = a xor b\ncarry = a and b"),
        IN_FORMULAS,
        read_formula,
    ),
}


def fuzz(reader, seconds):
    samples, chance, tried, read = reader.samples(), random.Random(), 0, 0
    ends = time.process_time() + seconds
    while time.process_time() < ends:
        data, tried = mangled(samples, reader.pieces + ANYWHERE, chance), tried + 1
        try:
            reader.read(data)
            read += 1
        except (lifecast.LifeError, RefusalError):
            pass
        except Exception as error:
            error.add_note(repr(data))
            raise
    return f"{tried:,} inputs, {read:,} read and the rest refused"


def main(minutes="10", *names):
    warnings.simplefilter("ignore", UserWarning)  # cautions about Golly, and Pillow's about damage
    logging.disable()
    for name in (names := names or READERS):
        print(f"{name}: {fuzz(READERS[name], 60 * float(minutes) / len(names))}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
