"""Lessons, puzzles, the library and machines, for a "German" teacher and an "Arabic" pupil."""

import csv
import io
import json
import re
import tomllib
import urllib.parse
import urllib.request
from pathlib import Path

import pytest

from app.lessons.documents import READY
from tests.support.classes import Teacher, turn_to, write_lesson
from tests.support.languages import ARABIC, GREEK, made_up, made_up_catalogue, server_speaking
from tests.support.server import Site
from tests.support.viewer import Client, Viewer

SOLUTIONS = json.loads((Path(__file__).parents[1] / "lessons/solutions.json").read_text())
# Programs read these, or they hold other people's words.
STABLE = re.compile(
    r"id|.*_id|.*url|code|type|kind|rule|pattern|pixels|asks|moment|goal|target|family|also|facts"
    r"|aliases|discoverer|previous|next|pace|presence|result|bounds|apgcode|library|links|speed"
    r"|direction|rules\.(min|max)|strictness|role|key|colour|script|console|source|map|period_map"
)
# A local name has its English beside it, and lists are joined by the real language's "and".
NOT_PROSE = re.compile(r"\(\u2068?[A-Za-z][^()]*\)|B3/S23|\b[A-C]\b|\w*c/\d+|\bund\b")


class Reader(Site):
    def __init__(self, server, tag, alphabet):
        super().__init__(server.url)
        self.headers, self.alphabet = {"Accept-Language": tag}, alphabet

    def request(self, path, body=None, method=None):
        return super().request(path, body, method, self.headers)

    def get(self, path, body=None):
        status, reply = self.request(path, body)
        assert status in (200, 201), reply
        return reply

    def says(self, english):
        return made_up(english, self.alphabet)

    def check(self, board, answer):
        return self.get(f"/api/sessions/{board['id']}/check", {"answer": answer})


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    spoken = made_up_catalogue("de", GREEK), made_up_catalogue("ar", ARABIC)
    with server_speaking(tmp_path_factory.mktemp("locales"), *spoken, setup="") as server:
        yield server


@pytest.fixture
def german(english):
    return Reader(english, "de", GREEK)


@pytest.fixture
def arabic(english):
    return Reader(english, "ar", ARABIC)


def english_in(reply, key=""):
    if isinstance(reply, dict):
        if key == "rules":  # the range of rules that a pattern works in
            return set()
        worded = (
            english_in(one, name) for name, one in reply.items() if not STABLE.fullmatch(name)
        )
        return set().union(*worded)
    if isinstance(reply, list):
        return set().union(*(english_in(one, key) for one in reply))
    is_english = isinstance(reply, str) and re.search("[A-Za-z]{2}", NOT_PROSE.sub("", reply))
    return {f"{key}: {reply}"} if is_english else set()


def rows_of(reader, teacher, name, separator):
    content = reader.get(f"/api/classes/{teacher.id}/{name}.csv")
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=separator))


def test_no_english_is_left_in_lessons_puzzles_or_the_library(english, german):
    routes = ["puzzles", "lesson", "rules", *(f"lessons/{name}" for name in READY)]
    replies = [german.get(f"/api/{route}") for route in routes]
    index = german.get("/api/library")
    for one in [one for one in index["patterns"] if one["family"] != "golly"]:
        replies.append(one | {"name": ""} if one["population"] else one)
    replies += [index["titles"], index["credits"]]
    for puzzle in replies[0]["puzzles"]:
        route = f"/api/puzzles/{puzzle['id']}/check"
        for board in (puzzle["pattern"], "#CXRLE Pos=40,40\n4o!", SOLUTIONS[puzzle["id"]]):
            replies.append(german.get(route, {"pattern": board}))
    for kind in ("change", "lamp", "parent", "number", "choice"):
        task = {"type": kind, **({"cells": 1} if kind == "change" else {})}
        replies.append(german.get("/api/lessons/reviews", {"task": task}))
        replies.append(write_lesson(german, {"task": task}, title="")["problems"])
    assert english_in(replies) == set()
    assert len(english_in(english.request("/api/puzzles")[1])) > 200  # nor has any leaked


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("solve/parent", {"pattern": "o!", "margin": 0}),
        ("solve/parent", {"pattern": "o!", "generations": 0}),
        ("solve/complete", {"pattern": "3o!", "margin": 0, "period": 3}),
        ("classes/join", {"code": "BBBBBBBB", "name": "Ana", "token": "mine"}),
        ("lessons", {"steps": [{"title": "1" * 101}]}),
        ("puzzles/nowhere", None),
    ],
)
def test_proofs_and_refusals_are_translated(german, route, body):
    reply = german.request(f"/api/{route}", body)[1]
    words = re.sub("`.*`", "", reply.get("proof") or reply["error"])
    assert re.search(f"[{GREEK}]", words) and not english_in(words)


@pytest.mark.parametrize(
    "source",
    [{"formula": "x ="}, {"formula": "x y"}, {"program": "if x"}, {"program": "x = 1 / 2"}],
)
def test_mistakes_in_formulas_and_programs_are_translated(german, source):
    route = f"/api/sessions/{german.create()['id']}/commands"
    status, refusal = german.request(route, {"type": "load", **source})
    assert (status, english_in(refusal)) == (400, set())


def test_each_reads_a_ready_lesson_in_their_own_language(english, german, arabic):
    teacher = Teacher(german, lesson="gliders")
    assert teacher.made["title"] == german.says("Gliders and collisions")
    for step in range(2, 7):
        teacher.hand_out(step=step)
    board = turn_to(english, teacher.join("Amal"), 5)
    brief = arabic.get(f"/api/sessions/{board['id']}/brief")
    assert brief["title"] == arabic.says("Crash")
    assert brief["guide"]["choices"][1] == arabic.says("A block")
    verdict = arabic.check(board, arabic.says("A block"))
    assert (verdict["solved"], verdict["text"]) == (True, arabic.says("Yes! That is right."))

    with Viewer(english, board["id"], headers=arabic.headers) as pupil:
        pupil.until(lambda: pupil.latest("class"))
        assert pupil.latest("class")["work"][0]["answer"] == arabic.says("A block")
        assert pupil.latest("status")["title"] == arabic.says("Crash")
        assert english_in(pupil.latest("class")["handouts"]) == set()
    address = f"{english.url.replace('http', 'ws')}/class/{teacher.id}/socket"
    wall = Client.connect(address, headers=german.headers)
    outline = json.loads(wall.receive(20))
    wall.close()
    assert outline["pupils"][0]["work"][0]["answer"] == german.says("A block")
    assert [one["title"] for one in outline["handouts"][4:]] == [
        german.says("Crash"),
        german.says("Stop the glider"),
    ]
    [answer] = teacher.ask("GET", "/pupils/1/handouts/5/answers")[1]
    assert answer["answer"] == rows_of(german, teacher, "answers", ";")[1][5]
    assert answer["answer"] == german.says("A block")


def test_what_a_teacher_writes_is_never_translated(german, arabic):
    teacher = Teacher(german, lesson="gliders")
    teacher.hand_out(step=5)
    board = teacher.join("Ana")
    step = teacher.ask("GET", "/handouts/2")[1]
    step["task"]["choices"][3] = "Both gliders"
    assert teacher.ask("PATCH", "/handouts/2", **step | {"text": "Crash"})[0] == 204
    brief = arabic.get(f"/api/sessions/{board['id']}/brief")
    assert (brief["title"], brief["text"]) == (arabic.says("Crash"), "Crash")
    assert brief["guide"]["choices"][2:] == [arabic.says("A blinker"), "Both gliders"]

    teacher.hand_out(title="{count} cells", task={"type": "still-life", "cells": 4})
    brief = arabic.get(f"/api/sessions/{teacher.join('Ben')['id']}/brief")
    assert english_in(brief) == {"title: {count} cells"}


def test_a_board_that_is_handed_out_has_a_translated_title_only_if_that_is_ours(german, arabic):
    teacher = Teacher(german)
    german.command(teacher.source, "load", library="glider")
    teacher.hand_out(source=teacher.source["id"])
    german.command(teacher.source, "title", title="Glider")
    teacher.hand_out(source=teacher.source["id"])
    titles = [one["title"] for one in arabic.get(f"/api/classes/{teacher.id}")["handouts"]]
    assert titles[1].startswith(arabic.says("glider")) and titles[2] == "Glider"


def test_a_copy_of_a_ready_lesson_is_in_its_teachers_language(german, arabic):
    ready = german.get("/api/lessons/gliders")
    copy = write_lesson(german, *ready["steps"], title=ready["title"])
    assert arabic.get(f"/api/lessons/{copy['id']}")["steps"] == ready["steps"]
    file = tomllib.loads(german.get("/api/lessons/gliders/lesson.toml").decode())
    assert file["steps"][4]["title"] == german.says("Crash")


def test_results_follow_the_teachers_spreadsheet(english, german):
    teacher = Teacher(german)
    teacher.hand_out(title="Wie viel; genau?", task={"type": "number", "answer": 0.5})
    names = "=1+1", german.says("TRUE"), "Jörg"
    for name in names:
        assert german.check(teacher.join(name), "0.5")["solved"]

    heading, *rows = rows_of(german, teacher, "answers", ";")
    assert not english_in(heading)
    assert [row[0] for row in rows] == [f"'{names[0]}", f"'{names[1]}", "Jörg"]
    assert re.fullmatch(r"\d+\.\d+\.20\d\d \d\d:\d\d:\d\d", rows[0][3])
    assert (rows[0][2], *rows[0][5:7]) == ("Wie viel; genau?", "'0,5", german.says("yes"))
    assert rows_of(german, teacher, "results", ";")[1][1:3] == ["1", german.says("solved")]
    swiss = Reader(english, "de-CH, de;q=0.9", GREEK)
    assert rows_of(swiss, teacher, "answers", ";")[1][5] == "'0.5"
    [row, *_] = rows_of(Reader(english, "ar", ARABIC), teacher, "answers", ";")[1:]
    assert re.fullmatch(r"\d+/\d+/20\d\d [\d:]{8}", row[3])
    heading, row, *_ = rows_of(Reader(english, "", ""), teacher, "answers", ",")
    assert (heading[3], row[3][-4:], row[5]) == ("Given at", " UTC", "'0.5")


def test_a_well_known_pattern_has_a_local_name_beside_its_english(english, german):
    shown = f"{german.says('glider')} (glider)"
    [listed] = (one for one in german.get("/api/library")["patterns"] if one["id"] == "glider")
    assert listed["name"] == shown[0].upper() + shown[1:]
    assert {"glider", german.says("glider")} <= set(listed["aliases"])
    board = english.create(b"bo$2bo$3o!")
    found = german.get(f"/api/sessions/{board['id']}/identity")
    assert (found["name"], found["library"], found["kind"]) == (shown, "glider", "spaceship")
    assert english.request(f"/api/sessions/{board['id']}/identity")[1]["name"] == "glider"

    address = f"{english.url}/patterns/{urllib.parse.quote(shown)}"
    with urllib.request.urlopen(urllib.request.Request(address, None, german.headers)) as page:
        assert page.url.endswith("/patterns/glider") and "Accept-Language" in page.headers["Vary"]
        prose = re.findall('<p id="(?:description|story)"[^>]*>([^<]+)', page.read().decode())
    assert len(prose) == 2 and not english_in([one.replace("Richard Guy", "") for one in prose])


@pytest.mark.parametrize(
    "name",
    [
        *("gates/and/11", "replicator", "memory", "rules/life"),
        *(
            pytest.param(name, marks=pytest.mark.long)
            for name in ("adder", "digital-clock", "prime-sieve", "turing-machine", "computer")
        ),
    ],
)
def test_a_machine_speaks_to_each_viewer_in_their_own_language(english, german, name):
    board = english.create()
    title = english.command(board, "load", library=name)["title"]
    with Viewer(english, board["id"], headers=german.headers) as one:
        one.until(lambda: one.latest("notes") and (one.latest("labels") or "rules/" in name))
        notes, labels = one.latest("notes"), one.latest("labels")
        assert german.says(title).casefold() in one.latest("status")["title"].casefold()
    assert not english_in([notes["name"], notes["comments"][:2], labels.get("viewpoints", [])])
    # The rest of its labels are pieces of its formula or program, which are in small letters.
    assert not [one for one in labels.get("labels", []) if re.match("[A-Z][a-z]", one["text"])]
    with Viewer(english, board["id"]) as other:
        other.until(lambda: other.latest("notes"))
        assert other.latest("notes")["name"] == title


def test_a_formulas_own_names_are_not_taken_for_a_machines_labels(english, german):
    english.command(board := english.create(), "load", formula="tape = Clock")
    with Viewer(english, board["id"], headers=german.headers) as viewer:
        viewer.until(lambda: viewer.latest("labels"))
        assert {"tape", "Clock"} <= {one["text"] for one in viewer.latest("labels")["labels"]}
