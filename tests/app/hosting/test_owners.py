import io
import json
import shutil

import pytest
from PIL import Image

from tests.support.reference import GLIDER, picture
from tests.support.stores import STORES, execute
from tests.support.viewer import Viewer


def path(holder, route=""):
    return f"/api/sessions/{holder['id']}{route}"


def test_an_owner_outlasts_any_relink_and_learns_the_new_link(start, database_url):
    site = start(database_url=database_url)
    editor, owner = site.create_owned(b"bo$2bo$3o!")
    for by_owner in (False, False, True, False):
        old = editor
        editor = site.request(path(owner if by_owner else editor, "/relink"), b"")[1]
        assert (editor.pop("owner_id", None) is not None) == by_owner
        assert site.request(path(old))[0] == 404
        assert site.state(owner) == editor | {"owner_id": owner["id"]}
    assert site.command(owner, "step")["id"] == editor["id"]
    stored = str(execute(database_url, "SELECT * FROM lifecast_sessions"))
    assert not any(secret["id"][10:] in stored for secret in (owner, editor))


def test_the_owners_id_is_shown_to_nobody_else_and_is_in_no_link(site):
    editor, owner = site.create_owned(b"3o!")
    for holder in (editor, {"id": editor["watch_id"]}):
        for address in (path(holder), f"/s/{holder['id']}"):
            assert owner["id"][10:].encode() not in site.client.get(address).data
    assert (
        site.client.get(path(owner, "/qr.svg")).data
        == site.client.get(path(editor, "/qr.svg")).data
    )
    assert owner["id"][10:].encode() not in site.client.get(f"/s/{owner['id']}/embed").data
    copy = site.request(path(owner, "/fork"), b"")[1]
    assert (copy["source"], copy["owner_id"][:10]) == (editor["watch_id"], copy["id"][:10])


def test_a_caller_may_choose_the_new_secret_so_that_a_lost_answer_loses_nothing(site):
    editor = site.create()
    for secret in ("short", editor["watch_id"][10:], editor["id"][10:]):
        assert site.request(path(editor, f"/relink?secret={secret}"), b"")[0] == 400
    site.request(path(editor, f"/relink?secret={'a1' * 10}"), b"")
    assert site.command({"id": editor["id"][:10] + "a1" * 10}, "step")["generation"] == 1


def test_only_the_owner_deletes_a_board_and_then_it_is_gone_but_for_its_copies(start, database_url):
    site, other = (start(database_url=database_url) for _ in range(2))
    editor, owner = site.create_owned(b"bo$2bo$3o!")
    watcher, copy = {"id": editor["watch_id"]}, site.request(path(editor, "/fork"), b"")[1]
    other.command(editor, "step")
    for holder in (editor, watcher):
        status, refusal = site.request(path(holder), method="DELETE")
        assert (status, refusal["code"]) == (403, "not_owner")
    assert site.request(path(owner), method="DELETE") == (204, b"")
    for holder in (editor, watcher, owner):
        assert [one.request(path(holder))[0] for one in (site, other)] == [404, 404]
    assert execute(database_url, "SELECT DISTINCT key FROM lifecast_records") == [
        (copy["id"][:10],)
    ]
    assert site.cells(copy) == GLIDER


@pytest.mark.parametrize("is_open", [False, True])
def test_a_board_that_is_deleted_in_the_middle_of_a_request_is_gone_and_not_damaged(
    site, monkeypatch, is_open
):
    session, find = site.create(b"3o!"), site.hub.find
    if is_open:
        site.command(session, "step")

    def find_then_lose(identifier):
        access = find(identifier)
        site.hub.database.delete(access.row.key)
        return access

    monkeypatch.setattr(site.hub, "find", find_then_lose)
    status, refusal = site.request(f"/api/sessions/{session['id']}/commands", {"type": "clear"})
    assert (status, refusal["code"]) == (404, "not_found")


def test_on_a_board_from_before_owners_the_editing_link_owns(start, tmp_path):
    shutil.copy(STORES / "format-1/lifecast.db", tmp_path)
    site, [old, _] = start(), json.loads((STORES / "format-1/expected.json").read_text())
    assert site.request(path({"id": old["state"]["watch_id"]}), method="DELETE")[0] == 403
    fresh = site.request(path(old, "/relink"), b"")[1]
    assert [site.request(path(one), method="DELETE")[0] for one in (old, fresh)] == [404, 204]


def test_open_sockets_are_told_of_a_deletion(server):
    editor, owner = server.create_owned()
    with Viewer(server, editor["watch_id"]) as watcher:
        watcher.until(lambda: watcher.frames)
        server.request(path(owner), method="DELETE")
        assert watcher.closing() == (4404, "this board has been deleted")


def test_undoing_a_named_clear_keeps_what_was_drawn_since(site):
    session = site.create(b"bo$2bo$3o!")
    site.command(session, "clear")
    site.command(session, "set", cells=list(picture("OO OO", 9, 9)))
    site.command(session, "undo", edit=1)
    assert site.cells(session) == GLIDER | picture("OO OO", 9, 9)
    assert site.request(path(session, "/commands"), {"type": "undo", "edit": 1})[0] == 409


@pytest.mark.parametrize("tail", ["/", ".", ")", ").", "%E2%80%9D,", "/."])
def test_a_link_opens_with_what_a_chat_app_left_on_it(site, tail):
    link = f"/s/{site.create()['watch_id']}"
    for address in (link, f"{link}/embed"):
        response = site.client.get(address + tail, follow_redirects=True)
        assert (response.status_code, response.request.path) == (200, address)


@pytest.mark.parametrize(
    ("content", "population", "widens"), [(b"xq4_6frc", 9, True), (b"xp2_7", 3, False)]
)
def test_a_gif_that_follows_keeps_a_ship_in_the_picture(site, content, population, widens):
    route = path(site.create(content), "/pattern.gif?area=-3,-3,11,11&frames=60&follow=1")
    film = Image.open(io.BytesIO(site.request(route)[1]))
    film.seek(film.n_frames - 1)
    lit = film.width * film.height - max(film.getcolors())[0]
    cells = round(lit / (min(film.size) // 11 - 1) ** 2)
    assert (cells, film.width != film.height) == (population, widens)
