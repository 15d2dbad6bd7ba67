"""Lessons through the API: keeping, sharing and copying them, and their files."""

import time
import tomllib
from contextlib import closing

import pytest

from app.lessons.documents import READY
from app.protocol.limits import MAX_LESSON_BYTES, MAX_STEPS, MEGABYTE
from app.storage.copying import copy_store
from app.storage.database import Database
from tests.support.classes import Teacher, check, write_lesson
from tests.support.reference import GLIDER

QUIZ = {
    "title": 'Zoë\'s <b>"quiz"</b>',
    "text": 'Two lines,\n""" and a \\ \0 too.\n[[steps]]',
    "minutes": 3,
    "notes": "Only for me",
    "hints": ["Count"],
    "par": 0,
    "pattern": "bo$2bo$3o!",
    "task": {"type": "number", "answer": 424242.0, "within": 0.0},
}
LAMP = {"task": {"type": "lamp", "lamp": [5, 5, 2, 2], "parts": {"glider": 1, "boat": 0}}}


def test_a_lesson_is_read_by_either_id_and_changed_by_one(start, database_url):
    site = start(database_url=database_url)
    lesson = write_lesson(site, QUIZ, LAMP)
    own, shared, played = (f"/api/lessons/{lesson[one]}" for one in ("id", "share_id", "play_id"))
    assert site.request(own)[1] == lesson and lesson["steps"][0] == QUIZ
    assert site.request(shared)[1]["steps"] == lesson["steps"]
    assert lesson["id"][10:] not in str([site.request(shared), site.request(shared[4:])])
    for method in ("PUT", "PATCH", "DELETE"):
        assert [site.request(one, {"title": "No"}, method)[0] for one in (shared, played)] == [
            403,
            404,
        ]
    assert [site.request(played + tail)[0] for tail in ("", "/lesson.toml")] == [404, 404]
    assert site.request("/api/classes", {"lesson": lesson["play_id"]})[0] == 404
    renamed = site.request(own, {"title": "Unit 2"}, "PATCH")[1]
    assert (renamed["title"], renamed["steps"]) == ("Unit 2", lesson["steps"])
    assert site.request(own, method="DELETE")[0] == 204
    assert [site.request(one)[0] for one in (own, shared)] == [404, 404]


def test_a_save_never_overwrites_one_that_it_has_not_seen(site):
    path = f"/api/lessons/{write_lesson(site, QUIZ)['id']}?version=0"
    answers = [site.request(path, {"title": title}, "PUT") for title in ("One", "One", "Two")]
    assert [status for status, _ in answers] == [200, 200, 409]
    assert site.request(path)[1]["title"] == "One"


def test_a_player_is_given_no_answer_and_no_notes(site):
    lesson = write_lesson(site, QUIZ, {"task": {"type": "predict"}, "pattern": "3o!"})
    first = site.request(f"/api/puzzles/{lesson['play_id']}-1")[1]
    second = site.request(f"/api/puzzles/{first['next']}")[1]
    told = str([first, second, site.request(f"/puzzles/{first['id']}")])
    secrets = "424242", "Only for me", lesson["id"][10:], lesson["share_id"][10:]
    assert [one for one in secrets if one in told] == []
    assert (second["guide"]["marks"], second["next"]) == ([[0, 0], [1, 0], [2, 0]], None)
    assert site.request(f"/api/puzzles/{lesson['play_id']}-3")[0] == 404


def test_a_file_holds_the_whole_lesson_and_nothing_else(site):
    linked = {"pattern": "https://example.com/?pattern=glider"}
    lesson = write_lesson(site, QUIZ, LAMP, {}, linked)
    assert "\nx = 3, y = 3" in lesson["steps"][3]["pattern"]
    for one in (lesson, write_lesson(site), *(site.request(f"/api/lessons/{n}")[1] for n in READY)):
        file = site.request(f"/api/lessons/{one['share_id']}/lesson.toml")[1]
        assert set(tomllib.loads(file.decode())) == {"title", "steps"}
        status, copy = site.request("/api/lessons/files", b"\xef\xbb\xbf" + file)
        assert (status, copy["title"], copy["steps"]) == (201, one["title"], one["steps"])
        assert not any(copy["problems"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_file_opens_however_an_editor_saved_it(site, encoding, ending):
    file = '[[steps]]\ntitle = "Zoë"\ntext = """\nOne\nTwo"""\n'.replace("\n", ending)
    [step] = site.request("/api/lessons/files", file.encode(encoding))[1]["steps"]
    assert (step["title"], step["text"]) == ("Zoë", "One\nTwo")


def test_a_file_opens_after_chat_or_mail_and_a_sound_one_is_left_as_it_is(site):
    file = 'title = "Unit"\n[[steps]]\ntext = "Press `Play`"\n[[steps]]\ntext = "Why\xa0?"\n'
    for sent, last in [
        (file, "Why\xa0?"),
        (f"Here is `mine`:\n```toml\n{file}```\nGood luck!", "Why ?"),
        (file.replace(" = ", "\xa0=\xa0"), "Why ?"),
        ("> " + file.replace("\n", "\r\n> "), "Why ?"),
    ]:
        lesson = site.request("/api/lessons/files", sent.encode())[1]
        assert [lesson["title"], *(step["text"] for step in lesson["steps"])] == [
            "Unit",
            "Press `Play`",
            last,
        ]


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ('pattern = "nonsense"', r"step 2 (Mine): no pattern format"),
        (
            'task = { type = "oscillator", period = 1 }',
            "step 2 (Mine): the number must be at least 2",
        ),
        (
            'task = { type = "essay" }',
            "step 2 (Mine): Invalid value 'essay' - at `task.type`. Use one of still-life, ",
        ),
        ('task = { type = "change", cells = 1, goal = "target", target = "?" }', "step 2 (Mine)"),
        ('txt = "Hello"', "step 2 (Mine): Object contains unknown field `txt`"),
        ("text = Hello", "step 2: it is not valid TOML: Invalid value (at line 4"),
    ],
)
def test_a_bad_file_names_its_step_and_changes_nothing(site, second, cause):
    file = f'[[steps]]\n[[steps]]\ntitle = "Mine"\n{second}\n[[steps]]\n'
    status, refusal = site.request("/api/lessons/files", file.encode())
    assert (status, refusal["error"][: len(cause)]) == (400, cause)
    assert site.hub.database.total_size() == 0


def test_a_bad_save_changes_nothing_and_limits_are_kept(start):
    site = start(total_storage_mb=1)
    lesson = write_lesson(site, QUIZ)
    path = f"/api/lessons/{lesson['id']}"
    for steps, cause in [
        ([QUIZ, {"pattern": "nonsense"}], "step 2"),
        ([{}] * (MAX_STEPS + 1), "100 steps"),
        ([{"pattern": "o" * MAX_LESSON_BYTES}], "too large"),
    ]:
        assert cause in site.request(path, {"title": "New", "steps": steps}, "PUT")[1]["error"]
    for file in (b"", b"\x89PNG\xff", b"bo$2bo$3o!"):
        assert "not a lesson" in site.request("/api/lessons/files", file)[1]["error"]
    assert site.request(path)[1] == lesson
    large = write_lesson(site, {"pattern": "bo$" * (MEGABYTE // 3) + "!"})
    site.hub.take_stock()
    assert site.request("/api/lessons", {"title": "More"})[1]["code"] == "server_full"
    assert site.request(path, {"title": "A longer title"}, "PUT")[1]["code"] == "server_full"
    site.request(f"/api/lessons/{large['id']}", method="DELETE")
    assert site.request(path, {"title": "A longer title"}, "PUT")[0] == 200


def test_an_unfinished_step_is_kept_but_is_not_taught(site):
    lesson = write_lesson(site, QUIZ, {"task": {"type": "choice", "choices": ["One"]}})
    assert lesson["problems"] == ["", "give it at least two choices, all different"]
    assert "step 2" in site.request("/api/classes", {"lesson": lesson["id"]})[1]["error"]
    assert site.request("/api/classes", {"lesson": write_lesson(site)["id"]})[0] == 400
    assert site.request("/api/classes", b"{}")[0] == 400


def test_a_class_keeps_its_own_copy_of_its_lesson(site):
    lesson = write_lesson(site, QUIZ, {"title": "Second"})
    teacher = Teacher(site, lesson=lesson["share_id"])
    site.request(f"/api/lessons/{lesson['id']}", {"steps": [{"title": "Other"}]}, "PUT")
    assert Teacher(site, lesson=lesson["id"]).made["handouts"][0]["title"] == "Other"
    site.request(f"/api/lessons/{lesson['id']}", method="DELETE")
    assert site.cells(ada := teacher.join("Ada")) == GLIDER and check(site, ada, "424242")["solved"]
    teacher.hand_out(step=2)
    state = teacher.ask("GET")[1]
    assert [one["title"] for one in [state, *state["handouts"]]] == [
        "Unit 1",
        QUIZ["title"],
        "Second",
    ]


def test_a_lesson_expires_only_if_the_server_is_set_so(start, monkeypatch):
    kept, tidy = start(retention_days=1), start(lesson_days=30)
    path, later = f"/api/lessons/{write_lesson(kept, QUIZ)['id']}", time.time() + 9999 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    for site, is_kept in ((kept, True), (tidy, False)):
        site.hub.take_stock()
        site.flask.extensions["lifecast"].school.expire()
        assert bool(site.hub.database.lessons.find(path[-30:-20])) == is_kept


def test_a_deleted_lesson_is_in_none_of_the_stores_files(site, tmp_path):
    def is_on_disk():
        return any(b"Only for me" in path.read_bytes() for path in tmp_path.glob("lifecast.db*"))

    lesson = write_lesson(site, QUIZ)
    assert is_on_disk()
    site.request(f"/api/lessons/{lesson['id']}", method="DELETE")
    assert not is_on_disk()


def test_lessons_and_answers_are_copied_into_postgresql(start, postgresql):
    lesson = write_lesson(site := start(), QUIZ, LAMP)
    check(site, (teacher := Teacher(site, lesson=lesson["id"])).join("Ada"), "7")
    before = [teacher.ask("GET", route) for route in ("/lesson", "/answers.csv")]
    with closing(Database(url := postgresql.new_database())) as target:
        copy_store(site.hub.database, target)
        assert target.total_size() == site.hub.database.total_size()
    teacher.site = start(database_url=url)
    assert [teacher.ask("GET", route) for route in ("/lesson", "/answers.csv")] == before
    assert teacher.site.request(f"/api/lessons/{lesson['id']}")[1] == lesson
