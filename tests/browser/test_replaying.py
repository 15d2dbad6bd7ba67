"""A watcher plays the run again."""

from playwright.sync_api import expect

from tests.browser.screens import check_screen, press_by_keyboard
from tests.browser.test_layout import check_layout, phone
from tests.support.reference import run

ROW = [(x, 0) for x in range(-9, 10)]
POST = [(0, y) for y in range(1, 5)]
DRAWING = {*ROW, *POST}
# Whether the canvas ever has the row's first cell and not yet its last.
_WATCH_ROW = """app.stage.layers.add(async ({context, camera}) => {
    await null; // until every layer has been drawn
    const [first, last] = [-9n, 9n].map((x) => context.getImageData(
        ...camera.pointOf({x, y: 0n}).map((at) => at + camera.cellSize / 2), 1, 1).data[0] > 100);
    window.sawHalf ||= app.session.isReplaying.get() && first && !last;
}) && null"""


def drawn(server, generation):
    session = server.create()
    for stroke in (ROW, POST):
        server.command(session, "set", cells=stroke)
    server.command(session, "goto", generation=generation)
    return session


def test_a_friend_sees_it_drawn_and_come_alive_and_one_press_returns(visit, server):
    session = drawn(server, 10)
    author, friend = visit(session["url"]), visit(session["watch_url"], **phone(390, 720))
    expect(author.button("Replay")).to_be_hidden()
    view = friend.app("app.camera.position")
    friend.app(_WATCH_ROW)
    friend.app("app.features.module('replay') && null")
    finger = [friend.middle_of("Replay")]
    friend.touch(finger)
    friend.touch(0.1, finger)  # on the scrubber, which has taken the button's place
    friend.expect_counter("generation", 0)
    author.press("Step")
    expect(friend.button("Play")).to_be_visible()
    friend.expect_counter("generation", 10)
    assert friend.page.evaluate("sawHalf")

    scrubber = friend.page.get_by_label("Moment of the replay")
    expect(scrubber).to_have_value("1000")
    for at, cells in [(0, set()), (340, set(ROW)), (670, DRAWING), (800, run(DRAWING, 4))]:
        scrubber.fill(str(at))
        friend.expect_lit(cells, reach=12)
    author.expect_counter("generation", 11)
    author.expect_text("people-count", "2 here")
    friend.keys("Control+c")
    friend.expect_text("toast", "Go back to the live board")

    friend.press("Back to live")
    friend.expect_counter("generation", 11)
    assert friend.app("app.camera.position") == view
    author.press("Step")
    friend.expect_counter("generation", 12)


def test_it_works_by_keyboard_and_carries_on_after_a_lost_connection(visit, server):
    friend = visit(drawn(server, 3000)["watch_url"], **phone(320, 500))
    check_layout(friend, 320, 500)
    press_by_keyboard(friend.page, "Replay")
    expect(friend.button("Pause")).to_be_focused()
    friend.keys("Space", "Tab", "End", "PageDown")
    friend.expect_counter("generation", 2600)
    check_screen(friend.page, "replay")
    check_layout(friend, 320, 500)
    friend.page.context.set_offline(True)
    friend.expect_text("connection", "Connection lost")
    friend.page.context.set_offline(False)
    expect(friend.page.locator("#connection")).to_be_empty()
    friend.button("Play").press("Enter")
    friend.until(lambda: friend.app("Number(app.session.frame.get().generation)") > 2600)
    friend.keys("Escape")
    expect(friend.button("Replay")).to_be_focused()
    friend.expect_counter("generation", 3000)
