"""Choosing a rule, and bringing one."""

from playwright.sync_api import expect

from tests.support.tables import DRIFT, DRIFTERS, table


def choose_file(person, text, encoding="utf-8"):
    person.open("More", "Open or paste")
    file = {"name": "any", "mimeType": "text/plain", "buffer": text.encode(encoding)}
    person.page.locator("#file").set_input_files(file)


def choose_tile(person, name):
    person.open("More", "Rule and board size")
    person.page.locator("#gallery").get_by_role("button", name=name).click()


def test_browsing_the_gallery_from_the_front_page(visit, server):
    person = visit(server.url)
    choose_tile(person, "WireWorld")
    person.expect_text("world-summary", "WireWorld")
    person.until(lambda: person.app("app.session.status.get().playing"))
    person.open("More", "Rule and board size")
    person.until(lambda: person.app("document.querySelector('#gallery img').naturalWidth"))
    person.press("Surprise me")
    person.expect_text("world-summary", "160×120 torus")


def test_the_gallery_asks_before_replacing_cells_and_can_keep_them(visit, server):
    session = server.create(b"3o!")
    person = visit(session["url"])
    choose_tile(person, "HighLife")
    person.press("Keep my cells")
    person.expect_text("world-summary", "B36/S23")
    assert server.cells(session) == {(0, 0), (1, 0), (2, 0)}


def test_a_rule_file_changes_the_rule_and_its_icons_are_drawn(visit, server):
    session = server.create(b"x = 3, y = 1, rule = B3/S23:T30+2,20\n3o!")
    person = visit(session["url"])
    choose_file(person, table("0,0,oops"))
    person.expect_text("toast", "line 6")
    person.keys("Escape")
    choose_file(person, DRIFT, "utf-16")
    person.expect_text("world-summary", "Drift · 30×20 shifted torus")
    corner = """(() => {
        const [x, y] = app.camera.pointOf({x: 0n, y: 0n});
        return app.stage.context.getImageData(x + 2, y + 2, 1, 1).data[0];
    })()"""
    person.until(lambda: person.colours([(0, 0)]) == [[255, 0, 0]] and person.app(corner) < 99)
    person.open("More", "Rule and board size")
    person.page.get_by_text("Board size and neighbour counts").click()
    person.page.get_by_label("Width", exact=True).fill("24")
    person.press("Apply")
    person.until(lambda: server.state(session)["rule"] == "Drift:T24+2,20")
    expect(person.page.locator("#world-panel")).to_be_hidden()
    choose_file(person, DRIFTERS)
    person.expect_counter("population", 2)
    expect(person.page.get_by_label("2 second")).to_be_visible()
