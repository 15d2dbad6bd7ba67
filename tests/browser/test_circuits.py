import pytest
from playwright.sync_api import expect

from tests.support.page import PLAIN_PHONE


def answers(person):
    return person.page.locator("#truth-table .result td")


def test_a_formula_becomes_a_board_whose_cells_fill_in_its_truth_table(visit, server):
    person = visit(server.url, **PLAIN_PHONE)
    person.open("More", "Make a circuit")
    formula = person.page.get_by_label("Formula")
    formula.fill("a xor & b")
    person.press("Make the circuit")
    person.expect_text("formula-problem", "Character 7: write and instead of &")
    assert formula.evaluate("(field) => field.selectionStart") == 6
    formula.fill("a and not b")
    person.press("Make the circuit")
    expect(answers(person)).to_have_count(4)
    server.command(person.session, "speed", rate=20_000)
    person.page.get_by_role("button", name="Try them all").press("Enter")
    expect(answers(person)).to_have_text(["0", "0", "1", "0"])
    expect(person.page.locator("#console .scrolls")).to_be_focused()

    [lamp] = person.app("app.session.labels.get().console.lamps")
    server.command(person.session, "pause")
    server.command(person.session, "erase", area=[lamp["x"] - 110, lamp["y"] - 85, 110, 85])
    expect(answers(person)).to_have_text(["?"] * 4)
    person.press("Try them all")
    expect(answers(person)).to_have_text(["0"] * 4)


def test_the_adder_opens_from_the_library_and_a_watcher_sees_its_sum(visit, server):
    session = server.create()
    person, watcher = visit(session["url"]), visit(session["watch_url"], **PLAIN_PHONE)
    person.choose("adder")
    expect(person.page.locator("#sum")).to_have_text("8")
    person.page.get_by_label("Number a").select_option("12")
    person.page.get_by_label("Number b").select_option("9")
    for one in (person, watcher):
        expect(one.page.locator("#sum")).to_have_text("21")
    expect(watcher.page.get_by_label("Number a")).to_be_disabled()
    watcher.press("Explain")
    watcher.expect_text("machine-caption", "Each gun is one bit")
    person.press("Close", "Machine")
    person.reload()
    expect(person.page.get_by_label("Number a")).to_have_value("12")
    expect(person.button("Pan")).to_have_attribute("aria-pressed", "true")
    person.press("Clear")
    expect(person.page.locator("#machine-panel")).to_be_hidden()
    expect(person.button("Draw")).to_have_attribute("aria-pressed", "true")


def test_a_machine_is_still_explained_after_a_lost_connection(visit, server):
    person = visit(f"{server.url}/?pattern=adder")
    person.page.get_by_label("Number a").select_option("1")
    expect(person.page.locator("#sum")).to_have_text("4")
    who = person.app("app.session.who")
    person.page.context.set_offline(True)
    expect(person.page.get_by_text("Connection lost")).to_be_visible()
    person.page.context.set_offline(False)
    person.until(lambda: person.app("app.session.who") != who)
    person.page.get_by_label("Number a").select_option("2")
    expect(person.page.locator("#sum")).to_have_text("5")
    person.expect_text("machine-caption", "Two numbers go in")
    for name in ("Explain", "Next 2/4", "Next 3/4", "Next 4/4"):
        person.press(name)
    expect(person.page.locator("#machine-next")).to_have_text("Explain")


@pytest.mark.long
def test_a_downloaded_machine_opens_clear_of_its_card_and_answers_soon(visit, server, tmp_path):
    maker = visit(f"{server.url}/?pattern=adder")
    expect(maker.page.locator("#sum")).to_have_text("8")
    maker.open("More", "Download")
    with maker.page.expect_download() as download:
        maker.press("RLE")
    download.value.save_as(tmp_path / "adder.rle")

    person = visit(server.url, viewport={"width": 1280, "height": 800})
    person.open("More", "Open or paste")
    held = []  # the card's code, so that the card comes after the view is fitted
    person.page.route("**/machine/machine.js*", lambda route: held.append(route))
    with person.page.expect_response("**/extent*"):
        person.page.locator("dialog[open] [type=file]").set_input_files(tmp_path / "adder.rle")
    person.until(lambda: held)
    held[0].continue_()
    person.page.get_by_label("Number a").select_option("15")
    expect(person.page.locator("#sum")).to_have_text("18")
    card = person.page.locator("#machine-panel").bounding_box()
    _, top, _, height = person.app("app.stage.boxOf(app.session.frame.get().bounds)")
    assert (top + height) / person.app("devicePixelRatio") <= card["y"]


def test_a_switch_stays_as_it_was_pressed_while_its_readings_are_late(visit, server):
    person = visit(f"{server.url}/?pattern=memory")
    switch = person.page.get_by_label("#2")
    expect(switch).to_be_enabled()
    person.app("void (app.session.readings.set = () => {})")
    switch.click()
    person.until(lambda: person.app("app.session.link.get() !== null"))
    person.settle()
    person.page.wait_for_timeout(600)
    assert switch.is_checked()
    expect(person.page.locator("#console")).to_have_attribute("data-settled", "false")


def test_the_switches_can_be_pressed_while_the_first_press_stores_the_board(visit, server):
    person = visit(f"{server.url}/?pattern=memory")
    switch = person.page.get_by_label("#2")
    expect(switch).to_be_enabled()
    switch.evaluate(
        """(box) => new MutationObserver(() => { window.wasDisabled = true; })
            .observe(box, { attributeFilter: ["disabled"] })"""
    )
    person.page.get_by_label("#1").click()
    person.until(lambda: person.app("app.session.link.get() !== null"))
    person.page.wait_for_selector("#console[data-settled=true]")
    assert not person.page.evaluate("window.wasDisabled")


def test_a_press_on_a_page_whose_frames_are_late_undoes_no_other_press(visit, server):
    person = visit(f"{server.url}/?pattern=memory")
    person.page.get_by_label("Write", exact=True).click()
    person.until(lambda: person.app("app.session.link.get() !== null"))
    person.page.wait_for_selector("#console[data-settled=true]")
    person.app("void (app.session.frame.set = () => {})")
    then = server.state(person.session)["generation"]
    person.until(lambda: server.state(person.session)["generation"] > then + 300_000)
    server.command(person.session, "switch", switches={"in1": True})
    person.page.get_by_label("#4").click()
    readings = f"/api/sessions/{person.session['id']}/readings"
    person.until(lambda: server.request(readings)[1]["switches"]["in4"])
    assert server.request(readings)[1]["switches"]["in1"]


@pytest.mark.long
def test_the_memory_holds_through_hasty_presses(visit, server):
    person = visit(f"{server.url}/?pattern=memory")
    lamps = person.page.locator("#console .lamp")
    for name in ("#1", "#2", "#4", "#2", "Write"):
        person.page.get_by_label(name, exact=True).click()
    expect(lamps).to_have_text(["1", "0", "0", "1"])
    for name in ("Write", "#1", "#3"):
        person.page.get_by_label(name, exact=True).click()
    then = server.state(person.session)["generation"]
    person.until(lambda: server.state(person.session)["generation"] > then + 300_000)
    expect(lamps).to_have_text(["1", "0", "0", "1"])


def test_presses_that_wait_their_turn_each_get_a_tick(visit, server):
    person = visit(f"{server.url}/?pattern=memory")
    expect(person.page.get_by_label("#1")).to_be_enabled()
    person.page.evaluate(
        """["#1", "Write", "Write", "#1"].forEach((name) =>
            document.querySelector(`#console [aria-label="${name}"]`).click())"""
    )
    person.page.wait_for_selector("#console[data-settled=true]")
    expect(person.page.locator("#console .lamp")).to_have_text(["1", "0", "0", "0"])


@pytest.mark.long
def test_select_all_holds_a_machine_in_every_phase(visit, server):
    person = visit(server.create()["url"])
    person.choose("adder")
    expect(person.page.locator("#sum")).to_have_text("8")
    server.command(person.session, "pause")
    person.page.locator("#board").focus()
    person.keys("Control+a")
    area = person.app("Object.values(app.tools.selection.extent).map(Number)")
    left, top, width, height = area
    for _ in range(20):
        server.command(person.session, "step", generations=3)
        cells = server.cells(person.session)
        assert cells and all(0 <= x - left < width and 0 <= y - top < height for x, y in cells)


def test_a_new_program_starts_the_turing_machine_again(visit, server):
    person = visit(f"{server.url}/?pattern=turing-machine", **PLAIN_PHONE)
    person.page.get_by_text("Program (the tape has only 8 squares)").click()
    expect(person.page.get_by_label("Then, in state B on 1")).to_be_in_viewport()
    person.page.get_by_label("Then, in state A on 0").select_option("Halt")
    person.page.wait_for_selector("#turing-state:text-is('Halted')", timeout=60_000)
    expect(person.page.locator("#tape .result td")).to_have_text(list("00001000"))
