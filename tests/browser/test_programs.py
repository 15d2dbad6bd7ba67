from playwright.sync_api import expect

from tests.support.page import PHONE


def build(person, source):
    person.app("app.commands.run('program')")
    person.page.locator("#program-text").fill(source)
    person.press("Build and run it")


def test_a_program_is_written_run_and_stepped_through(visit, server):
    person = visit(server.create(b"!")["url"], **PHONE)
    build(person, "a = 2\nb = a / 2")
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
    signal = "app.session.readings.get().program.signals[0]"
    in_view = f"app.camera.visible(), one = {signal}; return one && Math.abs(one.x - Number(view.x)) < view.width"
    person.until(lambda: person.app(f"(() => {{ const view = {in_view}; }})()"))


def test_the_turing_machine_counts_its_steps_and_runs_again(visit, server):
    person = visit(f"{server.url}/?pattern=turing-machine")
    person.app("app.session.send({type: 'speed', rate: 2 ** 20})")
    person.expect_text("turing-state", "Halted")
    expect(person.page.locator("#turing-steps")).to_have_text("6 steps")
    person.app("app.session.send({type: 'speed', rate: 1})")
    person.press("Run again")
    person.expect_text("turing-state", "Starting")
