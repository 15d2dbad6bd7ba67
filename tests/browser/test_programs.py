from playwright.sync_api import expect

from tests.support.page import PHONE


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
    person.app("app.session.send({type: 'speed', rate: 1})")
    person.press("Run again")
    person.expect_text("turing-state", "Starting")


def test_one_press_shows_life_running_in_life(visit, server):
    person = visit(f"{server.url}/?pattern=metapixel-galaxy", **PHONE)
    person.press("Show me")
    person.expect_text("machine-caption", "Kok's galaxy")
    person.until(lambda: person.app("app.session.frame.get().generation > 2n * 35328n"))
