"""Many states through commands, frames and storage."""

import pytest

import lifecast
from tests.support.patterns import mixed_soup, states_of
from tests.support.thinning import long
from tests.support.viewer import Viewer

SHIP = b"x = 2, y = 2, rule = /2/3\n2A$2B!"
MARKED = "x = 5, y = 3, rule = LifeHistory\n2.A2B$3.C$BEAA!"


def board_of(site, session):
    return lifecast.parse(site.request(f"/api/sessions/{session['id']}/pattern.rle")[1])


def refusal(site, session, kind, **fields):
    before = board_of(site, session)
    _, error = site.request(f"/api/sessions/{session['id']}/commands", {"type": kind, **fields})
    assert board_of(site, session) == before
    return error["code"], error["error"]


@pytest.mark.parametrize(
    "rule", ["345/2/9", "345/2/9:K40*,40", long("345/2/9:T0,40"), "R2,C9,S3-7,B3-4,N#"]
)
def test_edits_keep_states_through_undo_the_past_a_copy_and_a_restart(
    start, rule, eager_checkpoints
):
    site = start()
    session = site.create(f"x = 0, y = 0, rule = {rule}\n!".encode())
    site.command(session, "set", cells=[[0, 0], [1, 0], [2, 0]], state=8)
    site.command(session, "set", cells=[[1, 0]])
    site.command(session, "set", cells=[[2, 0]], state=0)
    site.command(session, "paste", pattern=SHIP.decode(), x=1, y=0, turns=1)
    site.command(session, "move", area=[0, 0, 3, 2], x=5, y=5, flip=True)
    drawn = board_of(site, session)
    assert states_of(drawn) == {(7, 5): 8, (6, 5): 2, (5, 5): 1, (6, 6): 2, (5, 6): 1}
    site.command(session, "fill", area=[-20, -20, 20, 20], seed=1)
    filled = board_of(site, session)
    assert set(states_of(filled).values()) == set(range(1, 9))
    for _ in range(3):
        site.command(session, "step", generations=20)
    site.close()
    site = start()
    assert board_of(site, session) == lifecast.advance(filled, 60)
    copy = site.request(f"/api/sessions/{session['id']}/fork", b"")[1]
    assert (board_of(site, copy), copy["states"]) == (lifecast.advance(filled, 60), 9)
    site.command(session, "goto", generation=41)
    assert board_of(site, session) == lifecast.advance(filled, 41)
    site.command(session, "undo")
    assert board_of(site, session) == drawn


def test_a_state_beyond_the_rule_is_refused(site):
    brain, life = site.create(SHIP), site.create(b"3o!")
    assert "no state 3" in refusal(site, brain, "set", cells=[[0, 0]], state=3)[1]
    assert "either" in refusal(site, brain, "set", cells=[[0, 0]], state=2, alive=False)[1]
    assert "state 2 of /2/3" in refusal(site, life, "paste", pattern=SHIP.decode(), x=9, y=9)[1]
    assert "two-state" in refusal(site, brain, "rule", rule="/2/3", marks="History")[1]


def test_fewer_states_need_consent(site):
    session = site.create(SHIP)
    site.command(session, "rule", rule="345/2/4")
    assert refusal(site, session, "rule", rule="Life")[0] == "would_lose_states"
    assert "states" not in site.command(session, "rule", rule="Life", crop=True)
    assert site.cells(session) == {(0, 0), (1, 0)}


def test_marks_are_not_cells_but_are_dropped_only_with_consent(site):
    session, live = site.create(MARKED.encode()), {(2, 0), (3, 1), (1, 2), (2, 2), (3, 2)}
    assert (session["rule"], session["full_rule"]) == ("B3/S23", "LifeHistory")
    assert (session["population"], site.cells(session)) == (5, live)
    preview = site.request("/api/previews", MARKED.encode())[1]
    assert preview["unmarked"]["width"] == 3 < preview["width"]
    assert refusal(site, session, "rule", rule="Life")[0] == "would_lose_states"
    site.command(session, "rule", rule="HighLife", crop=True)
    site.command(session, "paste", pattern=MARKED, x=1, y=9)
    assert states_of(board_of(site, session)) == dict.fromkeys(
        live | {(x, y + 9) for x, y in live}, 1
    )


@pytest.mark.parametrize("rule", ["345/2/40", "LifeSuper:S100"])
def test_frames_carry_states(server, rule):
    pattern = mixed_soup(30, 30, rule)
    session = server.create(lifecast.encode(pattern))
    with (
        Viewer(server, session["id"]) as near,
        Viewer(server, session["id"], zoom=2) as far,
    ):
        for _ in range(3):
            near.ask("step", generations=4)
            pattern = lifecast.advance(pattern, 4)
            for viewer in (near, far):
                viewer.until(lambda v=viewer, p=pattern: v.generation == p.generation)
            states = states_of(pattern)
            assert near.states == states
            alive = [at for at, s in states.items() if (s % 2 if pattern.rule.marks else s) == 1]
            zoomed = {(x >> 2, y >> 2): 2 for x, y in states} | {
                (x >> 2, y >> 2): 1 for x, y in alive
            }
            assert far.states == zoomed
        assert len(near.latest("status")["palette"]) == pattern.rule.states


def test_labels_stay_on_their_cells_when_a_paste_drops_its_marks(site):
    session = site.create()
    marked = '#C [[ LABEL 3 1 8 "here" ]]\nx = 4, y = 2, rule = LifeHistory\n4B$2B2A!'
    site.command(session, "paste", pattern=marked, x=10, y=20)
    [label] = site.request(f"/api/sessions/{session['id']}/notes")[1]["labels"]
    assert (site.cells(session), label["x"], label["y"]) == ({(10, 20), (11, 20)}, 11, 20)
