"""Every screen, on a phone and a desktop, in both themes, and in German and Arabic."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.screens import (
    check_accessible,
    check_panel,
    check_screen,
    panels_of,
    press_by_keyboard,
)
from tests.support.classes import Teacher, check, write_lesson
from tests.support.labels import label_on
from tests.support.page import PLAIN_PHONE
from tests.support.server import eventually
from tests.support.thinning import thinned

SIZES = {"phone": PLAIN_PHONE, "desktop": {}}
LOOKS = [
    "en light phone",
    "en light desktop",
    "en dark phone",
    "en dark desktop",
    "de dark phone",
    "de light desktop",
    "ar-EG light phone",
    "ar-EG dark desktop",
]
RELEASED_CONTROLS = 15
GLIDER = b"#N Glider\n#C It travels.\nbo$2bo$3o!"


@pytest.fixture(params=thinned(LOOKS, len(LOOKS)))
def look(request):
    locale, theme, size = request.param.split()
    return SIZES[size] | {"locale": locale, "color_scheme": theme, "reduced_motion": "reduce"}


@pytest.fixture(autouse=True)
def _whole_library(server):
    """Its tiles are made anew when the rest of it has been read."""
    eventually(lambda: server.request("/api/library")[1]["complete"], 60)


@pytest.fixture
def page(browser, look):
    """For the screens that show no board."""
    with browser.new_page(**{"viewport": {"width": 1000, "height": 700}} | look) as page:
        yield page


def test_the_first_screen(visit, server, look):
    page = visit(server.url, **look).page
    check_screen(page, "front page")
    assert page.locator(":is(a, button, input, select):visible").count() <= RELEASED_CONTROLS


def test_the_panels(visit, server, look):
    person = visit(server.create(GLIDER)["url"], **look)
    page = person.page
    for panel, buttons in {"menu": ["More"], **panels_of(person)}.items():
        check_panel(page, panel, *buttons)
    check_panel(page, "manage", "More", "Your boards", "Manage Glider")


def test_what_panels_lead_to(visit, server, look):
    _, owner = server.create_owned(GLIDER)
    person = visit(f"{server.url}/s/{owner['id']}", **look)
    page = person.page

    def check_at(selector, *buttons):
        for name in buttons:
            press_by_keyboard(page, name)
        page.locator(selector).first.wait_for()
        check_screen(page, selector)

    def search_for(command):
        person.keys("Control+k")
        page.keyboard.type(person.app(f"app.commands.table.{command}.name"))

    search_for("step")
    check_at("#commands-found .tool")
    person.keys("Escape", "n")
    check_at("#label-form")
    check_at("#notes-form:focus-within", "Close", "More", "Notes and labels", "Edit notes")
    check_at("#picture-preview", "Close", "More", "Download", "PNG")
    check_at(
        "#confirm-panel", "Close", "More", "Your boards", "Manage Glider", "Delete for everyone"
    )
    search_for("world")
    person.keys("Enter")
    page.locator("#world-details summary").click()
    check_at("#world-details[open]")
    person.keys("Escape", "Control+o")
    page.locator("#pasted").fill("`bo$2bo$3o!` or\n#N Block\n2o$2o!")
    check_at("#choices .tile", "Open")
    check_at("#select-bar", "Close", "Select")
    check_at("#selection-bar", "Select all")
    check_panel(page, "build", "Build")
    check_at("#shelf .tile", "Done", "Patterns")
    page.locator("#shelf .tile").first.press("Enter")
    check_at("#ghost-bar")
    for name in ("Cancel", "More", "Explore soups", "Search"):
        press_by_keyboard(page, name)
    page.locator("#soups-census .tile").first.wait_for()
    check_accessible(page, "a search under way")
    # A search under way replaces its finds, so Tab is followed once they stand still.
    press_by_keyboard(page, "Stop")
    expect(page.locator("#soups-run")).to_have_text(label_on(page, "Continue"))
    check_screen(page, "a stopped search")
    page.locator("#soups-longest button").first.press("Enter")
    check_at("#replace-panel")
    check_at("#soup-panel", "Replace")
    check_at("#projector", "Close", "Share", "Present to a room")


@pytest.mark.long
def test_the_other_ways_to_see_a_board(visit, server, network, look):
    board, computer = server.create(GLIDER), server.create()
    server.command(computer, "load", program="a = 1\nprint(a)")
    for address, awaited in [
        (board["watch_url"], "#bar"),
        (f"{board['watch_url']}/embed", "#counters"),
        (server.create(b"x = 3, y = 1, rule = WireWorld\nABC!")["url"], "#palette input"),
        (f"{server.url}/learn", "#tour-panel"),
        (f"{server.url}/?pattern=gates/and/11", "#console table"),
        (f"{server.url}/?pattern=turing-machine", "#console table"),
        (computer["url"], "#console .listing li"),
        (f"{server.url}/?pattern=linear-propagator", "#show-wonder"),
    ]:
        page = visit(address, **look).page
        page.locator(awaited).first.wait_for()
        check_screen(page, address)
        page.close()
    person = visit(network.url_of(board), **look)
    network.cut()
    person.expect_text("connection", label_on(person.page, "Connection lost. Reconnecting…"))
    check_screen(person.page, "cut off")


@pytest.mark.long
def test_each_step_of_the_tour(visit, server, look):
    page = visit(f"{server.url}/learn", **look).page
    steps = page.locator("#tour-words section").count()
    for step in range(2, steps + 1):
        press_by_keyboard(page, "Next")
        expect(page.locator("#tour-words section").nth(step - 1)).to_be_visible()
        expect(page.locator("#tour-count")).to_have_text(label_on(page, f"{step} of {steps}"))
        check_accessible(page, f"step {step}")
    expect(page.locator("#tour-back")).to_be_focused()
    page.get_by_role("link", name=label_on(page, "Puzzles")).press("Enter")
    page.wait_for_url("**/puzzles")


def test_the_pages_that_show_no_board(page, server):
    for path in ["s/nowhere", f"class/{'x' * 22}", f"class/{'x' * 10}", "?rle=nonsense", "join"]:
        page.goto(f"{server.url}/{path}")
        page.locator("h1:visible").wait_for()
        check_screen(page, path)
    page.get_by_label(label_on(page, "Class code, or your return code")).fill("WRONG")
    page.get_by_label(label_on(page, "Your name")).fill("Ana")
    press_by_keyboard(page, "Join")
    refusal = label_on(page, "no class has that code: check all 8 letters, or ask your teacher")
    expect(page.locator("#problem")).to_contain_text(refusal, ignore_case=True)
    check_screen(page, "a wrong code")


def test_a_class(page, visit, server, look):
    teacher = Teacher(server, GLIDER)
    page.goto(teacher.made["url"])
    page.locator("#code:not(:empty)").wait_for()
    check_screen(page, "empty wall")
    teacher.hand_out(step=2)
    pupil = visit(teacher.join("Ana")["url"], **look)
    teacher.join("Bo")
    press_by_keyboard(pupil.page, "Check")
    pupil.page.locator("#task-verdict:not(:empty)").wait_for()
    expect(pupil.button("Check")).to_be_focused()
    check_screen(pupil.page, "pupil")
    check_screen(page, "wall")
    for panel, button in [("handout", "Hand out"), ("settings", "Class"), ("stage", "My board")]:
        check_panel(page, panel, button)
    for box in page.locator("#pupils").get_by_role("checkbox").all():
        box.press("Space")
    press_by_keyboard(page, "Show 2 on the projector")
    check_screen(page, "projector")
    press_by_keyboard(page, "Back to the wall")
    teacher.change(attention=True)
    expect(pupil.page.locator("#attention")).to_be_visible()
    check_screen(pupil.page, "attention")
    teacher.change(attention=False)

    page.locator("#pupils button").first.press("Enter")
    check_panel(page, "pupil", "Manage")
    for name in ("Manage", "Remove"):
        press_by_keyboard(page, name)
    check_screen(page, "removing a pupil")
    press_by_keyboard(page, "Remove")
    expect(page.locator("#pupils button", has_text="Bo")).to_be_focused()
    pupil.expect_text(
        "gone-reason", label_on(page, "Your teacher has taken you out of this class.")
    )
    check_screen(pupil.page, "removed pupil")


@pytest.mark.long
def test_lessons_homework_and_puzzles(page, visit, server, look):
    lamp = server.request("/api/lessons/computing")[1]["steps"][2]
    lesson = write_lesson(server, lamp, {"task": {"type": "choice", "choices": ["Yes", "No"]}})
    for path, awaited in [
        ("lessons", "#none"),
        ("puzzles", "#carry-on"),
        (f"lessons/{lesson['share_id']}", "#step-rules"),
        (f"lessons/{lesson['id']}", "#step-rules"),
    ]:
        page.goto(f"{server.url}/{path}")
        page.locator(awaited).wait_for()
        check_screen(page, path)
    check_panel(page, "sharing", "Share")
    for number in (1, 2):
        player = visit(f"{server.url}/puzzles/{lesson['play_id']}-{number}", **look).page
        player.locator("#task").wait_for()
        check_screen(player, f"puzzle {number}")

    teacher = Teacher(server, lesson=lesson["id"])
    teacher.hand_out(step=2)
    check(server, teacher.join("Ana"), "Yes")
    page.goto(teacher.made["url"])
    page.get_by_role("radio", name=label_on(page, "Progress")).check()
    check_screen(page, "progress")
    for buttons, awaited in [
        (["Correct or withdraw"], "#step-board iframe"),
        (["Close", "Class", "Return slips, for working at home"], "#slips img"),
        (["Close", "Close", re.compile("✓.*Yes")], "#answers-fold"),
    ]:
        for name in buttons:
            press_by_keyboard(page, name)
        page.locator(awaited).wait_for()
        check_screen(page, awaited)
