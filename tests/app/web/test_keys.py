"""The keys that the server keeps for a browser, and what else only an owner is told."""

from secrets import token_urlsafe

from app.storage import keys
from tests.support.classes import Teacher, write_lesson
from tests.support.stores import execute
from tests.support.viewer import Viewer


def exchange(browser, **changes):
    answer = browser.post("/api/keys", json=changes)
    assert answer.status_code == 200, answer.json
    return {key["secret_id"]: key for key in answer.json}


def test_a_cookie_brings_back_a_browsers_keys_and_the_store_alone_does_not(start, tmp_path):
    site = start()
    (board, owner), teacher, browser = site.create_owned(), Teacher(site), site.client
    assert exchange(browser, keep={board["id"]: "Not an owner's", "A" * 30: ""}) == {}
    assert browser.get_cookie("lifecast_keys", path="/api/keys") is None
    exchange(browser, keep={owner["id"]: "Mine", teacher.id: ""})
    cookie = browser.get_cookie("lifecast_keys", path="/api/keys")
    assert (cookie.http_only, cookie.same_site, cookie.max_age) == (True, "Strict", 400 * 86_400)
    links = {name: board[name] for name in ("id", "watch_id")}
    assert exchange(browser) == {
        owner["id"]: {"secret_id": owner["id"], "title": "Mine", **links},
        teacher.id: {"secret_id": teacher.id, "title": "My class"},
    }
    assert exchange(site.flask.test_client()) == {}
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("lifecast.db*"))
    for secret in (cookie.value, owner["id"][10:], teacher.id[10:]):
        assert secret.encode() not in stored and secret.encode().hex().encode() not in stored
    assert list(exchange(browser, forget=[owner["id"]])) == [teacher.id]
    teacher.ask("DELETE")
    assert exchange(browser) == {}


def test_a_lessons_key_is_kept_until_the_lesson_is_deleted(start, database_url):
    lesson = write_lesson(site := start(database_url=database_url))
    exchange(site.client, keep={lesson["id"]: "Unit", lesson["share_id"]: "A reader's"})
    kept = {"secret_id": lesson["id"], "title": "Unit", "is_lesson": True}
    assert exchange(site.client) == {lesson["id"]: kept}
    site.request(f"/api/lessons/{lesson['id']}", method="DELETE")
    assert execute(database_url, "SELECT * FROM lifecast_lesson_keys") == []


def test_a_key_is_kept_for_only_so_many_browsers(site, monkeypatch):
    monkeypatch.setattr(keys, "MAX_KEY_HOLDERS", 2)
    owner, browsers = site.create_owned()[1], [site.flask.test_client() for _ in range(3)]
    for browser in browsers:
        exchange(browser, keep={owner["id"]: ""})
    assert [len(exchange(browser)) for browser in browsers] == [1, 1, 0]


def test_only_a_copys_owner_is_told_its_source(server):
    original = server.create(b"3o!")
    copy = server.request(f"/api/sessions/{original['watch_id']}/fork", b"")[1]
    for name, source in {"owner_id": original["watch_id"], "id": None, "watch_id": None}.items():
        assert server.state({"id": copy[name]})["source"] == source
        with Viewer(server, copy[name]) as viewer:
            viewer.until(lambda viewer=viewer: viewer.latest("status"))
            server.command(copy, "title", title=name)
            viewer.until(lambda v=viewer, title=name: v.latest("status")["title"] == title)
            told = {one["source"] for one in viewer.messages if one["type"] == "status"}
        assert told == {source}


def test_creating_or_copying_again_with_the_same_key_makes_no_second_board(site):
    for path in ("/api/sessions", f"/api/sessions/{site.create()['id']}/fork"):
        headers = {"Idempotency-Key": token_urlsafe()}
        first, again = (site.request(path, b"", headers=headers) for _ in range(2))
        assert first == again and first[0] == 201
        assert site.request(path, b"")[1]["id"][:10] != first[1]["id"][:10]
        assert site.request(path, b"", headers={"Idempotency-Key": "1"})[0] == 400
