"""Parts snap to lanes, previews give verdicts, and every collision can be tried."""

from playwright.sync_api import expect

from tests.browser.screens import check_accessible
from tests.browser.test_layout import phone
from tests.support.page import APP
from tests.support.parts import BUCKAROO, EATER
from tests.support.reference import GLIDER, run

GLIDER_RLE = b"bo$2bo$3o!"
CORNER_OF_A_CELL = f"""async () => {{
    const {{camera, stage}} = {APP};
    await new Promise(requestAnimationFrame);
    const corner = camera.pointOf({{x: -5n, y: 5n}});
    return [...stage.context.getImageData(...corner, 1, 1).data.subarray(0, 3)];
}}"""


def look_around(person):
    person.app("app.viewport.lookAt({x: -8n, y: -8n, width: 48n, height: 48n}, {})")


def hold(person, rle):
    person.open("More", "Open or paste")
    person.page.locator("#pasted").fill(rle)
    person.press("Add to this board")
    expect(person.page.locator("#ghost-bar")).to_be_visible()
    look_around(person)


def carry_until(person, effect, carry):
    """The lanes are a moment in coming."""
    person.until(lambda: carry() or person.page.locator("#lane-effect").text_content() == effect)


def test_an_eater_snaps_under_a_finger_and_its_preview_says_so(visit, server):
    session = server.create(GLIDER_RLE)
    person = visit(session["url"], **phone(390, 720))
    hold(person, EATER)
    person.press("Rotate", "Build")
    look_around(person)
    carry_until(
        person,
        "Eats the glider",
        lambda: person.touch([person.place((30, 2))], [person.place((17, 15))]),
    )
    grid = person.page.evaluate(CORNER_OF_A_CELL)
    assert [grid] != person.colours([(-5, 5)])
    person.page.get_by_label("Preview", exact=True).tap()
    person.expect_text("trial-verdict", "The glider is eaten after")
    assert person.page.evaluate(CORNER_OF_A_CELL) == grid
    assert person.page.locator("#dock").bounding_box()["y"] > 60 + 720 / 2
    person.button("Place").tap()
    eater = person.until(lambda: server.cells(session) - GLIDER)
    assert (len(eater), run(eater | GLIDER, 100)) == (7, eater)


def test_a_reflector_snaps_under_the_mouse_in_time_and_without_its_own_glider(visit, server):
    session = server.create(GLIDER_RLE)
    person = visit(session["url"])
    hold(person, BUCKAROO)
    carry_until(
        person, "Reflects the glider", lambda: person.page.mouse.move(*person.place((22, 20)))
    )
    person.press("Build", "Later")
    expect(person.page.locator("#lane-effect")).to_have_text("")
    person.press("Earlier")
    person.expect_text("lane-effect", "Reflects the glider")
    person.press("Place")
    part = person.until(lambda: server.cells(session) - GLIDER)
    assert run(part, 30) == part
    reflected = run(part | GLIDER, 210) - part
    assert len(reflected) == 5
    assert reflected != run(GLIDER, 210)


def test_a_selection_snaps_as_it_is_dragged(visit, server):
    session = server.create(GLIDER_RLE)
    server.command(session, "paste", pattern=EATER, x=24, y=2, turns=2)
    person = visit(session["url"])
    look_around(person)
    person.keys("s")
    person.drag((22, 0), (29, 7))
    person.drag((25, 3), (25, 9), release=False)
    carry_until(person, "Eats the glider", lambda: person.page.mouse.move(*person.place((16, 15))))
    person.page.mouse.up()
    person.press("Done")
    person.settle()
    eater = server.cells(session) - GLIDER
    assert (len(eater), run(eater | GLIDER, 100)) == (7, eater)


def test_an_outcome_is_chosen_from_every_collision_and_placed(visit, server):
    session = server.create(GLIDER_RLE)
    person = visit(session["url"], **phone(320, 568))
    hold(person, GLIDER_RLE.decode())
    person.press("Build", "Try every collision")
    person.expect_text("collisions-count", "These two never meet")
    person.press("Close")
    person.page.wait_for_timeout(450)  # or the next tap might be the second of a double one
    person.press("Rotate", "Try every collision")
    person.expect_text("collisions-count", "They can collide in")
    check_accessible(person.page, "collisions")
    person.page.locator("#outcomes .tile", has=person.page.get_by_text("Pond", exact=True)).tap()
    expect(person.page.locator("#trial-verdict")).to_have_text("What is left: pond.")
    person.press("Place")
    person.settle()
    assert len(server.cells(session)) == 10
    assert len(run(server.cells(session), 100)) == 8
