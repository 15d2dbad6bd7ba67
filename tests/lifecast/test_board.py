"""Driving a live board from Python, also over a network that fails."""

import inspect
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import get_args

import numpy as np
import pytest

import lifecast
from app.commands import Command
from lifecast import Board, BoardError, LifeError, Pattern, pattern
from tests.support.network import Network
from tests.support.patterns import mixed_soup, points_of
from tests.support.reference import GLIDER, run
from tests.support.server import eventually, free_port

RULE_FILE = "@RULE Fade\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2"


@pytest.fixture
def network(server):
    with Network(server) as relay:
        yield relay


def test_every_command_is_a_method_with_its_fields():
    for command in get_args(Command):
        parameters = inspect.signature(getattr(Board, command.__name__.lower())).parameters
        assert set(parameters) - {"self"} == set(command.__struct_fields__) - {"id", "library"}


def test_a_script_works_a_circuit(server):
    board = Board.create(server.url)
    board.load(formula="a and b")
    board.switch({"a": 1, "b": True})
    board.step(5000)
    assert board.readings()["lamps"] == {"out": True}


def test_a_script_drives_a_board(server):
    board = Board.create(server.url + "/", "bo$2bo$3o!")
    assert board.step(np.int64(6)).generation == 6
    assert points_of(board.pattern()) == run(GLIDER, 6)
    block = pattern("block").at(20, -20)
    board.paste(block)
    board.set(np.array([[40, 0], [41, 0], [42, 0]]))
    board.advance((38, -3, 7, 7))
    board.move((20, -20, 2, 2), 30, 30, turns=-1)
    board.erase((-5, -5, 15, 15))
    expected = points_of(block.at(30, 30)) | {(41, -1), (41, 0), (41, 1)}
    assert server.cells({"id": board.url.split("/")[-1]}) == expected
    assert (board.undo().population, board.redo().population) == (12, 7)
    assert board.pattern((0, 20, 50, 50)).same_cells(block.at(30, 30))
    assert board.fill((0, 0, 3, 3), density=1).population == 16
    assert board.rule("HighLife").rule == "B36/S23"
    assert board.title("Mine").title == "Mine"
    board.speed(None)
    assert board.play(until=99).playing and not board.pause().playing
    board.notes(author="Me", comments="one\ntwo")
    board.label("here", 1, 2)
    board.viewpoint("there", 3, 4)
    board.remove(board.read_notes()["viewpoints"][0]["key"])
    notes = board.read_notes()
    assert (notes["comments"], len(notes["labels"]), notes["viewpoints"]) == (["one", "two"], 1, [])
    assert board.random(1, (0, 0, 4, 4)).population == 16
    assert board.clear() == board.state()


def test_a_pattern_comes_back_as_it_went(server):
    board = Board.create(server.url)
    for sent in [
        lifecast.advance(pattern("gosper-glider-gun"), 2**50),
        mixed_soup(9, 9, "345/2/4:T20,11"),
        mixed_soup(9, 9, "LifeHistory").moved(-(2**60), 7),
        Pattern.from_array([[1, 0, 2]], RULE_FILE),
        Pattern(),
    ]:
        board.load(sent)
        back = board.pattern()
        assert back.same_cells(sent)
        assert (back.rule, back.generation, back.name) == (sent.rule, sent.generation, sent.name)


def test_links_and_refusals(server):
    board = Board.create(server.url, "glider")
    assert Board(f"{board.url}#view=0,0,9,9").step().generation == 1
    watcher = Board(f"{board.watch_url}/embed")
    assert board.url not in repr(board) + board._repr_html_()
    for code, mistake in {
        "watch_only": watcher.clear,
        "not_owner": Board(board.url).delete,
        "before_start": lambda: board.step(-5),
        "unreachable": lambda: Board.create(f"http://127.0.0.1:{free_port()}"),
        "not_lifecast": lambda: Board.create(f"{server.url}/wrong"),
    }.items():
        with pytest.raises(BoardError) as refusal:
            mistake()
        assert refusal.value.code == code
    for mistake in (lambda: Board(server.url), lambda: Board.create("localhost:8000")):
        with pytest.raises(LifeError, match="looks like"):
            mistake()
    copy, old_url = watcher.copy(), board.url
    server.request(f"/api/sessions/{old_url.split('/')[-1]}/relink", b"")
    assert board.step().generation == 2 and board.url != old_url
    board.delete()
    with pytest.raises(BoardError) as refusal:
        watcher.state()
    assert refusal.value.code == "not_found"
    assert copy.step(9).generation == 10


def test_a_link_that_has_been_replaced_does_not_seem_to_delete_its_board(server):
    board = Board.create(server.url)
    editor = Board(board.url)
    server.request(f"/api/sessions/{board.url.split('/')[-1]}/relink", b"")
    with pytest.raises(BoardError, match="no board"):
        editor.delete()


@pytest.mark.parametrize("rule", ["Life", "LifeHistory"])
def test_a_pattern_with_marks_is_pasted_where_it_lies(server, rule):
    marked = pattern("x = 0, y = 0, rule = LifeHistory\nB2$3.2A$3.2A!")
    board = Board.create(server.url, Pattern().with_rule(rule))
    board.paste(marked)
    assert board.pattern().bounds == marked.bounds


@pytest.mark.parametrize("lost", ["up", "down"])
def test_a_command_is_applied_once_whichever_way_the_network_fails(server, network, lost):
    board = Board.create(network.url, "glider", timeout=0.3)
    direct = Board(board.url.replace(network.url, server.url))
    for command, before, after in [
        (lambda: board.step(4), (0, 5), (4, 5)),
        (lambda: board.paste("block", 20, 0, mode="xor"), (4, 5), (4, 9)),
        (lambda: board.paste("block", 30, 0), (4, 9), (4, 13)),
        (board.undo, (4, 13), (4, 9)),
    ]:
        network.silence([lost])
        with ThreadPoolExecutor() as pool:
            answer = pool.submit(command)
            with pytest.raises(TimeoutError):
                answer.result(0.45)
            meanwhile = after if lost == "down" else before
            eventually(lambda expected=meanwhile: counts(direct.state()) == expected)
            network.mend()
            assert counts(answer.result()) == counts(direct.state()) == after


def counts(state):
    return state.generation, state.population


def test_it_gives_up_in_the_end_and_works_again_afterwards(network):
    board = Board.create(network.url, "glider", patience=0.3)
    network.cut()
    with pytest.raises(BoardError, match="cannot be reached") as failure:
        board.step()
    assert board.url.split("/")[-1] not in str(failure.value)
    network.mend()
    assert board.step().generation == 1


def test_it_waits_for_a_server_that_is_starting_but_not_for_a_damaged_board():
    answers = [(502, b"Bad gateway"), (503, b'{"error": "wait", "code": "starting"}')]
    answers += [(503, b'{"error": "it is damaged", "code": "damaged"}'), (200, b"never asked")]

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = answers.pop(0)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as mock:
        threading.Thread(target=mock.serve_forever, args=[0.01], daemon=True).start()
        with pytest.raises(BoardError, match="it is damaged"):
            Board(f"http://127.0.0.1:{mock.server_port}/s/abc")
        mock.shutdown()
    assert len(answers) == 1


def test_a_create_or_a_copy_that_is_sent_again_leaves_no_spare_board(server, network):
    def made():
        return server.log.read_text().count("Created session")

    board = Board.create(network.url, timeout=0.3)
    for make in (lambda: Board.create(network.url, "glider", timeout=0.3), board.copy):
        before = made()
        network.silence(["down"])
        with ThreadPoolExecutor() as pool:
            answer = pool.submit(make)
            eventually(lambda before=before: made() > before)
            network.mend()
            answer.result().delete()
        assert made() == before + 1


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_it_works_behind_a_redirect(server, status):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(status)
            self.send_header("Location", server.url + self.path)
            self.end_headers()

        do_POST = do_DELETE = do_GET  # noqa: N815

    with HTTPServer(("127.0.0.1", 0), Handler) as mock:
        threading.Thread(target=mock.serve_forever, args=[0.01], daemon=True).start()
        board = Board.create(f"http://127.0.0.1:{mock.server_port}", "bo$2bo$3o!")
        board.step(6)
        assert points_of(board.copy().pattern()) == run(GLIDER, 6)
        board.delete()
        mock.shutdown()


def test_the_readers_notices_are_passed_on(server):
    outside = "#CXRLE Pos=50,0\nx = 1, y = 1, rule = Life:T8,8\no!"
    board = Board.create(server.url, outside)
    for told in (board, board.load(outside), board.paste(outside, 0, 0)):
        [notice] = told.notices
        assert "centred" in notice
