"""What follows from the page having one state."""

import pytest
from playwright.sync_api import expect

from tests.support.classes import Teacher
from tests.support.thinning import long


def present(person):
    person.open("Share")
    person.press("Present to a room")
    expect(person.page.locator("#projector")).to_be_visible()


def test_presenting_belongs_to_the_tab_until_it_is_stopped(visit, server):
    earlier, shown, watched = (server.create(b"3o!") for _ in range(3))
    person = visit(earlier["url"])
    page = person.page
    page.goto(shown["url"])
    present(person)
    page.go_back()
    page.wait_for_url(earlier["watch_url"])
    page.goto(watched["watch_url"])
    expect(person.button("Stop presenting")).to_be_visible()
    page.goto(server.url)
    person.press("Clear")
    assert server.state(person.session)["watch_url"] == page.url
    person.press("Stop presenting")
    page.goto(shown["watch_url"])
    person.expect_text("toast", "you can edit this board")
    expect(page.locator("#projector")).to_be_hidden()


def test_one_thing_steers_the_view(visit, server, network):
    session = server.create(b"3o!")
    teacher = visit(session["url"])
    present(teacher)
    pupil = visit(session["watch_url"].replace(server.url, network.url))
    embed = visit(f"{session['watch_url']}/embed")
    expect(pupil.page.locator("#following")).to_be_visible()
    embed.until(lambda: embed.app("app.presence.roster.get().leader"))
    assert embed.app("app.viewport.steering.get().by") == "autoFit"

    pupil.keys("t")
    expect(pupil.page.locator("#following")).to_be_hidden()
    who = pupil.app("app.session.who")
    network.cut()
    network.mend()
    teacher.reload()
    leader = teacher.app("app.session.who")
    pupil.until(lambda: pupil.app("app.session.who") != who)
    pupil.until(lambda: pupil.app("app.presence.roster.get().leader") == leader)
    assert pupil.app("app.viewport.steering.get().by") == "autoFit"

    pupil.page.locator("#follow").click()
    expect(pupil.page.locator("#following")).to_be_visible()
    teacher.press("Stop presenting")
    expect(pupil.page.locator("#following")).to_be_hidden()


def test_a_shut_out_editor_goes_on_as_a_watcher(visit, server):
    session = server.create()
    person = visit(session["url"])
    fresh = server.request(f"/api/sessions/{session['id']}/relink", b"")[1]
    person.page.wait_for_url(session["watch_url"])
    server.command(fresh, "set", cells=[[0, 0]])
    for _ in range(2):
        person.expect_counter("population", 1)
        person.expect_text("connection", "you can only watch")
        expect(person.button("Make a copy")).to_be_visible()
        expect(person.button("Edit")).to_be_hidden()
        person.reload()


def test_a_double_click_does_one_thing(visit, server):
    session = server.create()
    person = visit(session["url"])
    person.choose("block")
    person.button("Place").wait_for()
    person.page.wait_for_timeout(450)  # or this might be the rest of the press that chose it
    person.page.mouse.dblclick(*person.place((4, -4)))
    person.settle()
    assert len(server.cells(session)) == 4
    person.keys("n")
    person.page.get_by_label("The label's text").fill("Block")
    person.page.evaluate("[1, 2].map(() => document.forms['label-form'].requestSubmit())")
    expect(person.page.locator("#label-panel")).to_be_hidden()
    person.open("More", "Notes and labels")
    person.page.get_by_label("Name for this view").fill("Here")
    person.button("Add a viewpoint").dblclick()
    person.settle()
    notes = server.request(f"/api/sessions/{session['id']}/notes")[1]
    assert (len(notes["labels"]), len(notes["viewpoints"])) == (1, 1)


def test_play_and_pause_work_when_a_browser_has_translated_their_button(visit, server):
    session = server.create(b"3o!")
    person = visit(session["url"])
    person.page.locator("#play-label").evaluate("(label) => { label.textContent = 'Jouer'; }")
    person.press("Jouer")
    person.until(lambda: server.state(session)["playing"])


@pytest.mark.parametrize("action", [long("Erase"), "Cut"])
def test_a_floating_selection_leaves_the_cells_beneath_it(visit, server, action):
    session = server.create()
    server.command(session, "set", cells=[[0, 0], [1, 1], [4, 1]])
    person = visit(session["url"])
    person.press("Select")
    person.drag((0, 0), (1, 1))
    person.keys(*["ArrowRight"] * 4)
    person.press(action)
    person.until(lambda: server.cells(session) == {(4, 1)})


def test_labels_count_for_the_first_view_select_all_and_clear(visit, server):
    session = server.create()
    for x in (0, 300):
        server.command(session, "label", text="Here", x=x, y=x // 2)
    person = visit(session["url"])
    for x, y in map(person.place, [(0, 0), (300, 150)]):
        assert 0 < x < 1000 and 0 < y < 700
    person.keys("a")
    assert person.app("Object.values(app.tools.selection.extent).map(Number)") == [0, 0, 301, 151]
    person.keys("Escape")
    person.press("Clear")
    person.until(lambda: not server.request(f"/api/sessions/{session['id']}/notes")[1]["labels"])


def test_moving_a_label_keeps_what_was_typed(visit, server):
    session = server.create()
    server.command(session, "label", text="Old", x=0, y=0)
    person = visit(session["url"])
    person.open("More", "Notes and labels")
    person.press("Edit Old")
    text = person.page.get_by_label("The label's text")
    text.fill("  ")
    person.press("Save label")
    person.expect_text("label-problem", "Type the label's text.")
    text.fill("New")
    person.press("Move")
    person.page.wait_for_timeout(450)  # or this might be the rest of that press
    person.click((5, 3))

    def labels():
        notes = server.request(f"/api/sessions/{session['id']}/notes")[1]
        return [(one["text"], one["x"], one["y"]) for one in notes["labels"]]

    person.settle()
    assert labels() == [("New", 5, 3)]


def test_nobody_is_said_to_follow_while_cut_off(visit, server):
    person = visit(server.create()["url"])
    person.page.context.set_offline(True)
    person.expect_text("connection", "Connection lost")
    person.app("app.commands.run('gather')")
    person.expect_text("toast", "There is no connection")


def test_page_up_moves_a_focused_slider(visit, server):
    session = server.create()
    person = visit(session["url"])
    before = person.app("app.session.status.get().rate")
    person.page.get_by_role("slider").first.press("PageUp")
    person.until(lambda: person.app("app.session.status.get().rate") > before)


def test_hidden_names_stay_hidden_in_manage(visit, server):
    taught = Teacher(server)
    taught.hand_out(step=8)
    taught.join("Ada")
    teacher = visit(server.url)
    wall = teacher.page
    wall.goto(taught.made["url"])
    wall.locator("#hide-names").check()
    wall.locator("#pupils").get_by_role("button").first.click()
    teacher.press("Manage")
    teacher.expect_text("pupil-heading", "Pupil 1")
    expect(wall.locator("#name-field")).to_have_value("")


def test_play_all_gives_pupils_their_drawings_back(visit, server):
    taught = Teacher(server)
    taught.hand_out(step=8)
    server.command(ada := taught.join("Ada"), "load", pattern="bo$2bo$3o!")
    drawn = server.cells(ada)
    teacher, _ = visit(server.url), visit(f"{server.url}/s/{ada['id']}")
    teacher.page.goto(taught.made["url"])
    teacher.page.get_by_label("Choose Ada for the projector").check()
    teacher.press("Show 1 on the projector", "Play all")
    teacher.until(lambda: server.cells(ada) != drawn)
    teacher.press("Back to the wall")
    teacher.until(lambda: server.cells(ada) == drawn and not server.state(ada)["playing"])


def test_a_sample_is_replaced_without_a_question_until_a_friend_draws_on_it(visit, server):
    session = server.create()
    person = visit(session["url"])

    def make(formula):
        person.open("More", "Make a circuit")
        person.page.get_by_label("Formula").fill(formula)
        person.press("Make the circuit")

    for formula, rows in (("not a", 2), ("a and b", 4)):
        make(formula)
        expect(person.page.locator("#truth-table .result td")).to_have_count(rows)
    lineage = person.app("app.session.frame.get().lineage")
    server.command(session, "set", cells=[[-900, -900]])
    person.until(lambda: person.app("app.session.frame.get().lineage") != lineage)
    make("a &")
    person.press("Replace")
    expect(person.page.locator("#formula-problem")).to_be_visible()


@pytest.mark.parametrize(
    ("rule", "cell", "is_said"),
    [("B3/S23", (6, 0), True), long("B3/S23", (2, 0), False), ("B3/S012345678", (6, 0), False)],
)
def test_cells_are_only_said_to_die_when_they_are_lone(visit, server, rule, cell, is_said):
    session = server.create(f"x = 2, y = 2, rule = {rule}\n2o$2o!".encode())
    server.command(session, "speed", rate=1)
    server.command(session, "play")
    person = visit(session["url"])
    person.click(cell)
    person.settle()
    assert person.page.get_by_text("lone cells die").is_visible() == is_said
