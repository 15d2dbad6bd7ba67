"""The page on a network that goes silent, or goes."""

from playwright.sync_api import expect

from tests.support.reference import GLIDER

BLOCK = [(0, 0), (0, 1), (1, 0), (1, 1)]
ROW = {(x, -3) for x in range(-4, 5)}


def cut_off(person, network):
    network.cut()
    person.expect_text("connection", "will be kept")


def reopen(person, network, url):
    """Closes the tab, and opens a new one in the same browser once the network is back."""
    closing, person.page = person.page, person.page.context.new_page()
    closing.close()
    network.mend()
    person.page.goto(url)
    person.wait_for_board()


def test_strokes_outlast_the_tab_and_are_sent_once(visit, server, network):
    session = server.create()
    person, url = visit(network.url_of(session)), network.url_of(session)
    network.silence(["down"])
    person.click((0, 0))
    person.until(lambda: server.cells(session) == {(0, 0)})
    server.command(session, "set", cells=[[0, 0]], alive=False)
    cut_off(person, network)
    person.drag((-4, -3), (4, -3))
    reopen(person, network, url)
    person.settle()
    assert server.cells(session) == ROW
    server.command(session, "clear")
    person.reload()
    person.settle()
    assert server.cells(session) == set()
    assert not [key for key in person.page.evaluate("Object.keys(localStorage)") if "unsent" in key]


def test_a_first_stroke_on_the_front_page_outlasts_the_tab_too(visit, server, network):
    person = visit(network.url)
    cut_off(person, network)
    person.click((20, -1))
    reopen(person, network, network.url)
    person.until(lambda: (20, -1) in server.cells(person.session))


def test_a_first_stroke_while_cut_off_lands_on_the_generation_that_was_shown(
    visit, server, network
):
    person = visit(network.url)
    person.until(lambda: int(person.page.inner_text("#generation")) > 15)
    cut_off(person, network)
    shown = int(person.page.inner_text("#generation"))
    person.click((20, -1))
    network.mend()
    person.until(lambda: (20, -1) in server.cells(person.session))
    assert server.state(person.session)["generation"] == shown


def test_while_cut_off_undo_takes_back_an_unsent_stroke_and_nothing_else_waits(
    visit, server, network
):
    session = server.create(b"bo$2bo$3o!")
    person = visit(network.url_of(session))
    cut_off(person, network)
    person.drag((-4, -3), (4, -3))
    person.click((6, 6))
    person.press("Undo", "Clear")
    person.expect_text("toast", "was not done")
    person.expect_lit(GLIDER | ROW)
    network.mend()
    person.settle()
    assert server.cells(session) == GLIDER | ROW


def test_a_silent_link_is_shown_before_it_is_given_up_and_a_lost_clear_never_fires(
    visit, server, network
):
    session = server.create(b"bo$2bo$3o!")
    person = visit(network.url_of(session))
    network.silence()
    person.press("Clear")
    person.expect_text("connection", "not answering")
    person.expect_text("toast", "may not have been done")
    network.mend()
    expect(person.page.locator("#connection")).to_be_empty()
    person.settle()
    assert server.cells(session) == GLIDER


def test_a_panel_that_was_first_opened_while_cut_off_works_afterwards(visit, server, network):
    person = visit(network.url_of(server.create()))
    cut_off(person, network)
    person.press("Patterns")
    person.expect_text("toast", "no connection")
    network.mend()
    person.page.route("**/api/library", lambda route: route.abort(), times=1)
    expect(person.page.locator("#connection")).to_be_empty()
    person.open("Patterns")
    person.expect_text("toast", "cannot be reached")
    network.cut()
    network.mend()
    person.expect_text("shelf", "Beehive")


def test_a_cut_does_not_abandon_go(visit, server, network):
    session = server.create(b"x = 3, y = 3, rule = B3/S23:T500,500\nb2o$2o$bo!")
    person = visit(network.url_of(session))
    person.open("More", "Timeline")
    person.page.keyboard.type("g2^60\n")
    person.expect_text("jump", "Going to")
    cut_off(person, network)
    network.mend()
    expect(person.page.locator("#connection")).to_be_empty()
    reached = server.state(session)["generation"]
    person.until(lambda: server.state(session)["generation"] > reached + 100_000)
    person.press("Cancel")
    expect(person.page.locator("#jump")).to_be_hidden()


def test_what_is_drawn_while_cut_off_lands_in_one_generation(visit, server, network):
    session = server.create()
    server.command(session, "speed", rate=None)
    server.command(session, "play")
    person = visit(network.url_of(session))
    cut_off(person, network)
    blocks = {(x + dx, y + dy) for x in range(-12, 12, 4) for y in (-4, 2) for dx, dy in BLOCK}
    for cell in sorted(blocks):
        person.click(cell)
    network.delay = 0.02
    network.mend()
    person.settle()
    landed = server.state(session)["generation"]
    person.until(lambda: server.state(session)["generation"] > landed)
    assert len(blocks) == 48 and server.cells(session) == blocks


def test_undo_on_a_stalled_link_takes_back_the_stroke_that_is_on_its_way(visit, server, network):
    session = server.create(b"bo$2bo$3o!")
    person = visit(network.url_of(session))
    network.stall()
    person.drag((-4, -3), (4, -3))
    person.expect_text("connection", "not answering")
    person.press("Undo")
    person.expect_text("toast", "will be undone")
    network.mend()
    person.settle()
    assert server.cells(session) == GLIDER
    person.expect_lit(GLIDER)


def test_a_title_entered_while_cut_off_shows_and_outlasts_the_tab(visit, server, network):
    session = server.create()
    person = visit(url := network.url_of(session))
    person.open("More", "Your boards")
    cut_off(person, network)
    person.page.get_by_label("This board's title").fill("Garden")
    person.keys("Enter")
    person.expect_text("title", "Garden")
    reopen(person, network, url)
    person.until(lambda: server.state(session)["title"] == "Garden")


def test_the_page_says_so_while_the_server_is_busy(visit, server):
    def busy_while_playing(page):
        def relay(route, message):
            if isinstance(message, str) and '"playing":true' in message:
                message = message.replace('"busy":false', '"busy":true')
            route.send(message)

        def connect(route):
            route.connect_to_server().on_message(lambda message: relay(route, message))

        page.route_web_socket("**/socket", connect)

    person = visit(server.create(b"3o!")["url"], prepare=busy_while_playing)
    person.press("Play")
    person.expect_text("connection", "The server is busy")
    person.press("Pause")
    expect(person.page.locator("#connection")).to_be_empty()
