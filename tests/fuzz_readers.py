"""Feed the readers mangled files for some minutes (`make fuzz`). Only LifeError may escape."""

import gzip
import json
import random
import sys
import time
from pathlib import Path

import lifecast
from engine.rules import Rule, palette_of
from tests.engine.formats.test_scripts import POST

PIECES = [
    *[b"9" * 19, b"4611686018427387904", b"-", b"$", b"!", b"\n", b"#", b"#P ", b"#R ", b"#G "],
    *[b"[M2]\n", b"x = 0, y = 0", b":T", b":P3,", b"LifeHistory", b"64 0 0 0 1\n", b"1 1 0 1 0\n"],
    *[b"#CXRLE Pos=", b"Gen=", b"[code]", b"```", b"\xff", "²٣".encode(), b"!Rule: ", b"yz", b">"],
    *[b"`", b",", b";", b'"', b"\t", b"[", b"]", b"x,y\n", b"2k@!", b"\x1a", b", r = ", b" words "],
    *[
        b"#C [[ ",
        b" ]]\n",
        b'LABEL 1 -2.5 -4 "a" ',
        b"POI X 1/3 Z 2 ",
        b"LABELTRACK .5 0 ",
        b"COLOR LABEL ",
    ],
    *[b"@RULE A\n", b"\n@TABLE\n", b"\n@TREE\n", b"\nXPM\n", b"var ", b"={", b"}", b"256", b"0"],
]


def mangled(samples, chance):
    data = bytearray(chance.choice(samples))
    for _ in range(chance.randint(1, 4)):
        at, other = chance.randint(0, len(data)), chance.choice(samples)
        splice = other[chance.randrange(len(other)) :][: chance.randint(1, 40)]
        insertion = chance.choice([b"", chance.randbytes(1), chance.choice(PIECES), splice])
        data[at : at + chance.choice([0, 0, 1, 5, 1000])] = insertion
    return gzip.compress(data) if chance.random() < 0.02 else bytes(data)


def rule_files():
    cases = (Path(__file__).parent / "engine/universes/rule-cases.jsonl").read_text().splitlines()
    texts = [text for case in cases if "@RULE" in (text := json.loads(case)["before"])]
    texts += [Rule.parse(name).file.text for name in ("WireWorld", "Langtons-Ant")] * 4
    return [text.encode() for text in texts[-12:]]


def main(minutes):
    cases = sorted((Path(__file__).parent / "engine/formats").glob("*-cases/*"))
    samples = [path.read_bytes() for path in cases if path.suffix != ".json"]
    samples += [POST.encode()] * (len(samples) // 2)
    samples += rule_files() * (len(samples) // 12)
    chance, ends, tried, read = random.Random(), time.monotonic() + 60 * minutes, 0, 0
    while time.monotonic() < ends:
        data, tried = mangled(samples, chance), tried + 1
        try:
            pattern = lifecast.parse(data)
            assert pattern.rule.world.contains(pattern.bounds)
            if pattern.rule.file:
                assert len(palette_of(pattern.rule)) == pattern.rule.states
                assert lifecast.parse(lifecast.encode(pattern)).rule == pattern.rule
                lifecast.advance(pattern, 1 if pattern.generation < 2**60 else 0)
            if pattern.annotations.labels:
                again = lifecast.parse(lifecast.encode(pattern)).annotations
                assert len(again.labels) >= len(pattern.annotations.labels)
            read += 1
        except lifecast.LifeError:
            pass
        except Exception as error:
            error.add_note(repr(data))
            raise
    print(f"{tried:,} inputs: {read:,} read and the rest refused")


main(float(sys.argv[1]) if sys.argv[1:] else 10)
