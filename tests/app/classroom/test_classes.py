"""Classes through the API. Tests that take `database_url` run on SQLite and on PostgreSQL."""

import json
from concurrent.futures import ThreadPoolExecutor

from app.classroom import boards, handouts, joining
from app.protocol.limits import MAX_INSTRUCTIONS, MAX_PUPIL_NAME, MAX_PUPILS, MAX_WRONG_CODES
from app.storage.copying import copy_store
from app.storage.database import Database
from app.storage.schema import metadata
from tests.support.classes import SEED, Teacher, check, turn_to
from tests.support.reference import GLIDER
from tests.support.stores import STORES, execute, install

A_GLIDER = b"bo$2bo$3o!"
HOUR, DAY = 3600, 86_400
ELSEWHERE = {"REMOTE_ADDR": "192.0.2.1"}


def everything_in(url):
    return {name: execute(url, f"SELECT * FROM {name}") for name in metadata.tables}


def test_pupils_get_boards_of_their_own_which_go_with_the_class(start, database_url):
    site = start(database_url=database_url)
    teacher = Teacher(site, A_GLIDER)
    assert teacher.made["url"].endswith(teacher.id) and "/join" in teacher.made["join_url"]
    assert len(teacher.code) <= 8 and teacher.code.isalpha() and not set(teacher.code) & set("OIL")
    site.command(teacher.source, "clear")
    ada = teacher.join("Ada", code=f" {teacher.code[:4].lower()} {teacher.code[4:]}")
    bo = teacher.join("Bo")
    site.command(ada, "set", cells=[[9, 9]])
    assert (site.cells(ada), site.cells(bo)) == (GLIDER | {(9, 9)}, GLIDER)
    assert teacher.join("Another name", token="token of Ada")["id"] == ada["id"]
    listed = [(one["name"], one["watch_id"], one["population"]) for one in teacher.pupils]
    assert listed == [("Ada", ada["watch_id"], 6), ("Bo", bo["watch_id"], 5)]

    assert teacher.ask("DELETE")[0] == 204
    assert [teacher.ask("GET")[0], teacher.try_to_join("Ada")[0]] == [404, 404]
    assert site.request(f"/api/sessions/{ada['watch_id']}")[0] == 404
    left = {row[0] for rows in everything_in(database_url).values() for row in rows}
    assert left == {teacher.source["id"][:10]}


def test_joining_gives_nothing_but_ones_own_board_and_no_secret_is_stored(start, tmp_path):
    teacher = Teacher(site := start())
    bo, ada = teacher.join("Bo"), teacher.join("Ada")
    told = str([ada, site.request(f"/s/{ada['id']}"), site.request(f"/join?code={teacher.code}")])
    others = teacher.id, teacher.made["watch_id"], teacher.source["watch_id"], bo["watch_id"]
    assert not [secret for secret in others if secret[10:] in told]
    assert "owner_id" not in ada
    for guess in (teacher.code, ada["id"], teacher.id[:10] + ada["id"][10:]):
        assert site.request(f"/api/classes/{guess}")[0] == 404
    assert site.request(f"/api/sessions/{bo['id'][:10]}{ada['id'][10:]}")[0] == 404
    assert site.request(f"/api/sessions/{ada['id']}", method="DELETE")[0] == 403
    assert site.request(f"/api/sessions/{ada['id']}/relink", b"")[0] == 403
    stored = str(everything_in(f"sqlite:///{tmp_path}/lifecast.db"))
    assert not [one for one in (teacher.id[10:], ada["id"][10:], "token of") if one in stored]


def test_the_teacher_edits_any_board_of_the_class_and_only_the_wall_may_frame_that(site):
    teacher = Teacher(site)
    ada = teacher.join("Ada")
    helping = {"id": ada["id"][:10] + teacher.id[10:]}
    assert site.command(helping, "set", cells=[[1, 1]])["id"] == ada["watch_id"]
    assert site.cells(ada) == {(1, 1)}
    assert site.request(f"/api/sessions/{helping['id']}", method="DELETE")[0] == 403
    framing = [site.client.get(f"/s/{one['id']}").headers for one in (helping, ada)]
    assert [headers["X-Frame-Options"] for headers in framing] == ["SAMEORIGIN", "DENY"]


def test_joins_at_once_on_two_servers_make_one_board_each_and_keep_the_limit(
    start, database_url, monkeypatch
):
    monkeypatch.setattr(joining, "MAX_PUPILS", 5)
    sites = [start(database_url=database_url) for _ in range(2)]
    teacher = Teacher(sites[0])

    def join(number):
        asked = {"code": teacher.code, "name": "Sam", "token": str(number // 4)}
        return sites[number % 2].request("/api/classes/join", asked)[1]

    with ThreadPoolExecutor(12) as pool:
        answers = list(pool.map(join, range(32)))
    assert len({one["id"] for one in answers if "id" in one}) == len(teacher.pupils) == 5
    assert [one["code"] for one in answers if "id" not in one] == ["over_limit"] * 12


def test_a_full_class_joins_from_one_address_with_mistakes_but_guessing_is_stopped(site):
    teacher, other = Teacher(site), Teacher(site)
    assert MAX_PUPILS >= 200 and MAX_WRONG_CODES < 300
    statuses = []
    for number in range(MAX_PUPILS):
        teacher.join(f"Pupil {number}")
        statuses += [teacher.try_to_join("Oops", code=f"WRONG{number}")[0] for _ in range(2)]
    assert statuses == [404] * MAX_WRONG_CODES + [429] * (len(statuses) - MAX_WRONG_CODES)
    assert teacher.try_to_join("One too many")[1]["code"] == "over_limit"
    assert other.try_to_join("Lucky guess")[0] == 429
    asked = {"code": other.code, "name": "Elsewhere", "token": "t"}
    elsewhere = site.client.post("/api/classes/join", json=asked, environ_base=ELSEWHERE)
    assert elsewhere.status_code == 200


def test_a_closed_door_and_an_expired_code_keep_out_only_newcomers(site, wait):
    teacher = Teacher(site)
    ada = teacher.join("Ada")
    teacher.change(open=False)
    assert (teacher.try_to_join("Bo")[1]["code"], teacher.join("Ada")) == ("closed", ada)
    teacher.change(open=True)
    wait(25 * HOUR)
    assert "expired" in teacher.try_to_join("Bo")[1]["error"] and teacher.join("Ada") == ada
    teacher.change(code="renew")
    teacher.join("Bo")
    teacher.change(code="replace")
    assert teacher.try_to_join("Cy")[0] == 404
    assert teacher.join("Ada", code=teacher.ask("GET")[1]["code"]) == ada


def test_a_class_expires_by_its_own_setting(start, database_url, wait):
    site = start(database_url=database_url, class_days=7, retention_days=1)
    old, used = Teacher(site), Teacher(site)
    joined = [old.join("Ada"), used.join("Bo")]
    assert b"7 days" in site.request("/join")[1]
    wait(5 * DAY)
    used.change(open=True)
    wait(3 * DAY)
    site.hub.database.expire(DAY, [])
    start(database_url=database_url, class_days=0).flask.extensions["lifecast"].school.expire()
    assert site.hub.database.classes.find(old.id[:10])  # asking the server would be a use
    site.flask.extensions["lifecast"].school.expire()
    assert [site.request(f"/api/sessions/{one['id']}")[0] for one in joined] == [404, 200]
    assert execute(database_url, "SELECT name FROM lifecast_pupils") == [("Bo",)]


def test_a_handout_keeps_earlier_work_and_is_not_given_twice(site, monkeypatch):
    teacher = Teacher(site)
    first = teacher.join("Ada")
    site.command(first, "set", cells=[[4, 4]])
    teacher.hand_out(source=site.create(A_GLIDER)["watch_id"], after=1)
    assert teacher.ask("POST", "/handouts", step=1, after=1)[0] == 409
    second = teacher.join("Ada")
    assert [turn_to(site, first, 2)["id"], turn_to(site, second, 1)["id"]] == [
        second["id"],
        first["id"],
    ]
    assert (site.cells(first), site.cells(second)) == ({(4, 4)}, GLIDER)
    site.command(second, "clear")
    assert site.request(f"/api/sessions/{second['id']}/restart", b"")[1]["population"] == 5
    teachers = teacher.made["watch_id"][:10] + teacher.id[10:]
    assert site.request(f"/api/sessions/{teachers}/restart", b"")[1]["population"] == 5
    assert site.request(f"/api/sessions/{second['id']}/handouts/3", b"")[0] == 404
    for home, limit, value in ((handouts, "MAX_HANDOUTS", 2), (boards, "MAX_HANDOUT_BYTES", 10)):
        with monkeypatch.context() as patch:
            patch.setattr(home, limit, value)
            assert teacher.ask("POST", "/handouts", step=1)[1]["code"] == "over_limit"


def test_a_pupil_is_reconnected_once_even_after_joining_afresh(start, database_url, wait):
    teacher = Teacher(site := start(database_url=database_url))
    old = teacher.join("Ada")
    site.command(old, "set", cells=[[4, 4]])
    teacher.join("ada", token="new phone")
    teacher.change(open=False)
    code = teacher.ask("POST", "/pupils/1/reconnect")[1]["code"]
    new = teacher.join("ada", token="new phone", code=code)
    assert (new["watch_id"], site.cells(new)) == (old["watch_id"], {(4, 4)})
    assert site.request(f"/api/sessions/{old['id']}")[0] == 404
    assert teacher.join("ada", "new phone", code) == teacher.join("ada", "new phone") == new
    assert teacher.try_to_join("Eve", code=code)[0] == 404
    late = teacher.ask("POST", "/pupils/1/reconnect")[1]["code"]
    wait(HOUR)
    assert teacher.try_to_join("Ada", "a third", late)[0] == 404


def test_renaming_and_removing(site):
    teacher = Teacher(site)
    rude, bo = teacher.join("Rude"), teacher.join("Bo")
    assert teacher.ask("PATCH", "/pupils/1", name=" Ada\0\n L. ")[0] == 204
    assert teacher.join("Rude") == rude
    assert [one["name"] for one in teacher.pupils] == ["Ada L.", "Bo"]
    assert [teacher.ask("DELETE", "/pupils/2")[0] for _ in range(2)] == [204, 404]
    assert site.request(f"/api/sessions/{bo['watch_id']}")[0] == 404
    assert teacher.join("Bo")["watch_id"] != bo["watch_id"]
    assert [one["number"] for one in teacher.pupils] == [1, 3]


def test_the_address_for_joining_forgives_a_slash_and_capitals(site):
    for typed in ("/join/", "/Join", "/JOIN/"):
        assert site.client.get(typed).location == "/join"
    assert site.client.get("/Join?code=BCDF").location == "/join?code=BCDF"


def test_bad_requests_name_their_cause(site):
    teacher = Teacher(site)
    for name, cause in [("", "name"), (" \u200b", "name"), ("n" * (MAX_PUPIL_NAME + 1), "60")]:
        status, refusal = teacher.try_to_join(name, "token")
        assert (status, cause in refusal["error"]) == (400, True)
    assert [teacher.try_to_join(blank)[0] for blank in "\u3164\u2800\ufe0f"] == [400] * 3
    assert "8 letters" in teacher.try_to_join("Ada", code=teacher.code[:4])[1]["error"]
    assert teacher.try_to_join("Ada", "t" * 201)[0] == 400
    assert site.request("/api/classes", {"source": "\0"})[0] == 404
    assert site.request("/api/classes", b"[" * 70_000)[0] == 413
    for handout in [
        {"step": 99},
        {"step": 1, "text": "Mine"},
        {"task": {"type": "oscillator", "period": 1}},
        {"text": "t" * (MAX_INSTRUCTIONS + 1)},
        {"task": {"type": "stop-glider"}, "source": teacher.source["id"]},
    ]:
        assert teacher.ask("POST", "/handouts", **handout)[0] == 400
    assert teacher.pupils == []
    assert site.request(f"/api/sessions/{teacher.source['id']}/check", b"")[0] == 404
    assert site.request(f"/api/sessions/{teacher.join('Ada')['id']}/check", b"")[0] == 400


def test_a_class_is_copied_into_postgresql(start, postgresql):
    teacher = Teacher(site := start(), A_GLIDER)
    ada, before = teacher.join("Ada"), teacher.ask("GET")
    target = Database(url := postgresql.new_database())
    for _ in range(2):
        copy_store(site.hub.database, target)
    target.close()
    teacher.site = start(database_url=url)
    assert (teacher.ask("GET"), teacher.join("Ada")) == (before, ada)


def test_a_stored_class_opens_whole_and_can_do_all_that_a_new_one_can(start, database_url):
    install(STORES / "format-2-classes", database_url)
    [board] = json.loads((STORES / "format-2-classes/expected.json").read_text())
    site, api = start(database_url=database_url, class_days=0), f"/api/classes/{board['class']}"
    state = site.request(api)[1]
    [ada] = state["pupils"]
    assert (ada["name"], ada["work"][1]["score"], state["pace"]) == ("Ada", 1103, "teacher")
    assert state["handouts"][1]["task"] == SEED
    assert state["handouts"][1]["guide"]["outlines"][0]["area"] == [-1, -1, 3, 3]
    [slip] = site.request(f"{api}/slips", b"")[1]
    asked = {"code": state["code"], "name": "Ada", "token": "token of Ada"}
    joined = site.request("/api/classes/join", asked)[1]
    assert (joined["id"], joined["return_url"]) == (board["id"], slip["return_url"])
    assert site.client.get(slip["return_url"]).location == f"/s/{board['id']}"
    check(site, board)
    assert site.request(f"{api}/handouts", {"step": 2})[0] == 204
    assert site.request(f"{api}/handouts/2", {"text": "Mended"}, "PATCH")[0] == 204
    assert b'"Ada",1,"solved"' in site.request(f"{api}/results.csv")[1]


def test_a_stored_lesson_and_its_class_are_still_said_in_each_language(start, database_url):
    install(STORES / "format-3-lessons", database_url)
    [board] = json.loads((STORES / "format-3-lessons/expected.json").read_text())
    site, api = start(database_url=database_url, class_days=0), f"/api/classes/{board['class']}"
    lesson = site.request(f"/api/lessons/{board['lesson']}")[1]
    assert [step["title"] for step in lesson["steps"]] == ["Build NOT", "Mine"]
    assert site.request(api)[1]["handouts"][2]["guide"]["rules"][1] == (
        "The lamp must light within 140 generations with A off, and otherwise stay dark."
    )
    assert len(site.request(f"{api}/lesson")[1]["steps"]) == 8
    answers = site.request(f"{api}/answers.csv", headers={"Accept-Language": "de"})[1]
    assert '"Nichts";"ja";"";"Well done"' in answers.decode()
