from playwright.sync_api import expect

import lifecast
from engine.programs import EXAMPLES
from tests.support.page import PHONE, PLAIN_PHONE


def test_a_program_is_written_run_and_stepped_through(visit, server):
    person = visit(server.create()["url"], **PHONE)
    person.open("More", "Write a program")
    person.page.locator("#program-text").fill("a = 2\nb = a / 2")
    person.press("Build and run it")
    person.expect_text("program-problem", "Line 2")
    person.page.locator("#program-text").fill("a = 2\nb = a * 3\nprint(b)")
    person.press("Build and run it")
    person.expect_text("printed", "Printed: 6 · It has ended.")
    expect(person.button("Play")).to_be_visible()
    expect(person.button("Follow")).to_be_disabled()
    assert person.share_of_board() >= 0.5
    marked, values = (
        person.page.locator(f".computer {one}") for one in ("[aria-current=true]", "dd")
    )
    person.press("Start again")
    expect(marked).to_have_text("b = a * 3")
    expect(values).to_have_text(["2", "0"])
    person.press("Next line")
    expect(marked).to_have_text("print(b)")
    expect(values).to_have_text(["2", "6"])

    person.press("Follow")
    person.until(lambda: person.app("app.camera.cellSize / app.camera.ratio") >= 1)
    signals = "app.session.readings.get().program.signals"
    is_central = "({x}) => Math.abs(x - app.camera.position.x[0]) < 80"
    person.until(lambda: person.app(f"{signals}.some({is_central})"))
    person.reload()
    person.until(lambda: person.app("app.session.status.get().rate") > 2**16)
    person.press("Start again")
    assert person.app("app.camera.cellSize / app.camera.ratio") < 1 / 8


def test_what_is_typed_is_indented_and_is_not_lost_to_an_example(visit, server):
    person = visit(server.create()["url"])
    person.open("More", "Write a program")
    field = person.page.locator("#program-text")
    field.fill("while 1:")
    person.keys("Enter", "a")
    expect(field).to_have_value("while 1:\n    a")
    person.press("Collatz", "Replace")
    expect(field).to_have_value(EXAMPLES["collatz"])
    person.keys("Control+z")
    expect(field).to_have_value("while 1:\n    a")
    person.press("Multiply", "Replace", "Build and run it")
    expect(person.page.locator(".computer")).to_be_visible()
    person.until(
        lambda: person.app("app.camera.covered.left > 0 && app.camera.covered.bottom < 99")
    )


def test_a_computer_that_was_saved_midway_starts_again_and_says_when_it_is_broken(visit, server):
    computer, board = lifecast.compile_program("a = 1\n" + "a += 1\n" * 8), server.create()
    midway = lifecast.advance(computer.pattern, 5 * computer.period)
    server.command(board, "load", pattern=lifecast.encode(midway, "mc").decode())
    person = visit(board["url"], **PLAIN_PHONE | {"viewport": {"width": 320, "height": 568}})
    marked = person.page.locator(".computer [aria-current=true]")
    expect(marked).to_be_in_viewport(ratio=0.9)
    assert person.share_of_board() >= 0.5
    person.press("Start again")
    person.expect_counter("generation", 0)
    expect(person.page.locator(".computer dd")).to_have_text("1")
    server.command(board, "erase", area=[*midway.annotations.console.program.answers[0], 3, 3])
    person.expect_text("console", "It is broken")


def test_the_turing_machine_counts_its_steps_and_runs_again(visit, server):
    person = visit(f"{server.url}/?pattern=turing-machine")
    person.expect_text("machine-caption", "busy beaver")
    console = person.app("app.session.labels.get().console")
    just_before_tick = console["settles_at"] + console["period"] - 1
    person.app(f"app.session.send({{type: 'goto', generation: {just_before_tick}}})")
    person.expect_text("turing-state", "State B")
    expect(person.page.locator("#turing-steps")).to_have_text("1 step")
    person.app("app.session.send({type: 'speed', rate: 2 ** 20})")
    person.press("Play")
    person.expect_text("turing-state", "Halted")
    expect(person.page.locator("#turing-steps")).to_have_text("6 steps")
    expect(person.button("Play")).to_be_visible()
    person.app("app.session.send({type: 'speed', rate: 1})")
    person.press("Run again")
    person.expect_text("turing-state", "Starting")


def test_one_press_shows_life_running_in_life(visit, server):
    person = visit(f"{server.url}/?pattern=metapixel-galaxy", **PLAIN_PHONE)
    person.press("Show me")
    person.expect_text("machine-caption", "Kok's galaxy")
    person.until(lambda: person.app("app.session.frame.get().generation > 2n * 35328n"))
