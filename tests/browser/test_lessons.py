"""A teacher writes a lesson on a laptop and sets it as homework. Everyone else has a phone."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.screens import check_screen
from tests.support.classes import Teacher, check, write_lesson
from tests.support.page import PHONE
from tests.support.server import eventually

SMALL_PHONE = PHONE | {"viewport": {"width": 390, "height": 720}, "device_scale_factor": 1}
BLOCK = [(0, 0), (1, 0), (0, 1), (1, 1)]
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
_PLACE = """async ([x, y]) => {
    const {camera} = (await import(document.querySelector('script[type=module]').src)).app;
    return camera.pointOf({x: BigInt(x), y: BigInt(y)}).map((at) => at + camera.cellSize / 2);
}"""


@pytest.fixture
def laptop(browser):
    problems = []
    with browser.new_context(viewport={"width": 1366, "height": 768}, **CLIPBOARD) as context:
        page = context.new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: problems.append(error.stack))
        yield page
    assert problems == []


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def step_board(page, population):
    board = page.frame_locator("#step-board iframe")
    expect(page.locator("#step-loading")).to_be_hidden(timeout=15_000)
    expect(board.locator("#population")).to_have_text(str(population))
    return board


def point_at(page, cell):
    frame = page.locator("#step-board iframe")
    x, y = frame.element_handle().content_frame().evaluate(_PLACE, list(cell))
    return frame.bounding_box()["x"] + x, frame.bounding_box()["y"] + y


def draw_on_step(page, *cells):
    for cell in cells:
        page.mouse.click(*point_at(page, cell))


def copied(page):
    expect(page.locator("#toast")).to_contain_text("opied")
    return page.evaluate("navigator.clipboard.readText()")


def test_a_lesson_is_written_tried_shared_and_taught(laptop, server, tmp_path):
    page = laptop
    page.goto(f"{server.url}/lessons")
    check_screen(page, "lessons")
    press(page, "New lesson")
    step_board(page, 0)
    api = page.url.replace(server.url, "/api")

    def stored():
        expect(page.locator("#saving")).to_have_text("Saved")
        return server.request(api)[1]["steps"]

    page.get_by_label("The lesson's title").fill("<b>Unit")
    page.get_by_label("Title", exact=True).fill("Blinker")
    page.locator("#step-kind").select_option("predict")
    expect(page.locator("#step-problem")).to_contain_text("draw the pattern")
    draw_on_step(page, (-1, 0), (0, 0), (1, 0))
    expect(page.locator("#step-rules")).to_contain_text("ringed cells")
    eventually(lambda: "3o!" in (stored()[0]["pattern"] or ""))

    press(board := step_board(page, 3), "Step")
    expect(page.locator("#step-ahead")).to_be_visible()
    draw_on_step(page, (3, 0))
    step_board(page, 4)
    press(page, "Back to that")
    expect(board.locator("#generation")).to_have_text("0")
    press(board, "Step")
    step_board(page, 4)
    draw_on_step(page, (3, 0))
    step_board(page, 3)
    assert "3o!" in stored()[0]["pattern"]
    press(page, "Keep this one")
    expect(page.locator("#step-ahead")).to_be_hidden()
    eventually(lambda: "o$o$o" in stored()[0]["pattern"])

    press(page, "Duplicate")
    board = step_board(page, 3)
    page.get_by_label("Title", exact=True).fill("Grow")
    page.locator("#step-kind").select_option("change")
    page.get_by_label("Goal").select_option("target")
    press(page, "Draw the target")
    step_board(page, 3)
    draw_on_step(page, (1, 1))
    board.get_by_role("button", name="Select", exact=True).click()
    page.mouse.move(*point_at(page, (-2, -1)))
    page.mouse.down()
    page.mouse.move(*point_at(page, (2, 1)))
    page.mouse.up()
    press(page, "Use the selection")
    expect(page.locator("#step-rules")).to_contain_text("inside the box")

    press(page, "Add a step")
    expect(page.locator("#step-kind :checked")).to_have_text("No task")
    page.locator("#step-kind").select_option("choice")
    page.get_by_label("Choices, one a line").press_sequentially("Yes\nNo")
    press(page, "Move up", "Remove", "Undo")
    steps = stored()
    assert [one["task"]["type"] for one in steps] == ["predict", "choice", "change"]
    assert (steps[2]["pattern"], steps[2]["task"]["area"]) == (steps[0]["pattern"], [-2, -1, 5, 3])

    press(page, "Try as a pupil")
    page.get_by_label("No", exact=True).check()
    press(page, "Check")
    expect(page.locator("#task-verdict")).to_contain_text("Thank you")
    page.get_by_role("link", name="Back to the lesson").click()
    expect(page.get_by_label("Choices, one a line")).to_have_value("Yes\nNo")

    press(page, "Share", "Copy colleague's link")
    shared = copied(page)
    with page.expect_download() as download:
        press(page, "Download as a file")
    text = Path(download.value.path()).read_text()
    page.evaluate("localStorage.clear()")  # as Safari does after a week
    page.goto(f"{server.url}/lessons")
    expect(page.locator("#mine strong")).to_have_text(["<b>Unit"])
    (file := tmp_path / "lesson.toml").write_text(text.replace('"choice"', '"essay"'))
    page.locator("#file").set_input_files(file)
    expect(page.locator("#problem")).to_contain_text("Step 2: Invalid value 'essay'")

    page.goto(shared)
    expect(page.get_by_label("Title", exact=True)).not_to_be_editable()
    press(page, "Make a copy")
    expect(page.get_by_label("The lesson's title")).to_have_value("<b>Unit (copy)")
    press(page, "Start a class")
    page.get_by_label("such as 8A").fill("8A")
    press(page, "Start")
    expect(page.locator("#class-title")).to_have_text("8A: <b>Unit (copy)")
    expect(page.locator("#next-step")).to_have_text("Next: A question")


@pytest.mark.long
def test_the_editor_saves_after_a_cut_and_never_over_another_tab(laptop, server, network):
    lesson = write_lesson(server, {"title": "One"})
    api, title = f"/api/lessons/{lesson['id']}", laptop.get_by_label("Title", exact=True)
    laptop.goto(f"{network.url}/lessons/{lesson['id']}")
    step_board(laptop, 0)
    network.cut()
    title.fill("Two")
    expect(laptop.locator("#saving")).to_have_text("Not saved")
    network.mend()
    expect(laptop.locator("#saving")).to_have_text("Saved")
    server.request(api, {"title": "From elsewhere"}, "PATCH")
    title.fill("Three")
    expect(laptop.locator("#trouble")).to_contain_text("another tab")
    now = server.request(api)[1]
    assert (now["title"], now["steps"][0]["title"]) == ("From elsewhere", "Two")


def test_homework_is_set_done_at_home_and_marked(laptop, visit, server):
    wall, teacher = laptop, Teacher(server, lesson="gliders")
    check(server, teacher.join("María José"), "5")
    teacher.join("Bo")
    wall.goto(teacher.made["url"])
    press(wall, "Class")
    wall.get_by_label("Each at their own").check()
    wall.get_by_label("Due date").fill("2099-01-02T09:00")
    press(wall, "Set", "Return slips, for working at home")
    expect(wall.locator("#slips li").first).to_contain_text("2099")
    code = wall.locator("#slips .code").first.inner_text()
    for _ in range(2):
        wall.keyboard.press("Escape")
    press(wall, "Hand out", "Open all the remaining steps")
    expect(wall.locator("#viewed option")).to_have_count(9)

    def come_back(page):
        page.get_by_label("Class code").fill(code)
        press(page, "Join")
        page.wait_for_url("**/s/*")

    maria = visit(f"{server.url}/join", arrive=come_back, **SMALL_PHONE)
    maria.expect_text("task-due", "2099")
    expect(maria.page.get_by_role("textbox", name="Your answer")).to_have_value("5")
    maria.page.get_by_role("textbox", name="Your answer").fill("4")
    maria.keys("Enter")
    maria.expect_text("task-verdict", "Yes!")
    for part in ("task-answer", "task-verdict", "task-due", "way-back"):
        expect(maria.page.locator(f"#{part}")).to_be_in_viewport(ratio=0.9)
    assert maria.share_of_board() >= 0.5
    teacher.change(due_at=1)
    maria.expect_text("task-due", "Overdue")
    teacher.change(due_at=None)
    maria.press("Next")
    maria.expect_text("task-title", "Be the computer")
    maria.wait_for_board()
    for cell in [(-1, 0), (1, 0), (0, 1), (1, 1), (0, 2)]:
        maria.click(cell)
    maria.press("Check")
    maria.expect_text("task-verdict", "exactly what happens")

    wall.locator("#viewed").select_option("1")
    wall.locator("#pupil-1").click()
    expect(wall.locator("#stage-work")).to_have_value("2")
    wall.get_by_label("A comment for this pupil").fill("<i>Well done")
    press(wall, "Send", "Back to the wall")
    maria.expect_text("task-news", "Your teacher says: <i>Well done")
    wall.get_by_role("radio", name="Progress").check()
    row = wall.locator("#progress-pupils tr").first.locator("td span")
    expect(row).to_have_text(["✓ 2 tries", "✓ 1 try · commented", *["not opened"] * 6])

    wall.locator("#viewed").select_option("2")
    press(wall, "Correct or withdraw")
    step_board(wall, 5)
    wall.get_by_label("Instructions").fill("Count again.")
    press(wall, "Correct it")
    maria.expect_text("task-text", "Count again.")
    maria.expect_counter("population", 5)
    press(wall, "Correct or withdraw", "Withdraw it")
    maria.expect_text("task-title", "How fast is it?")
    maria.expect_text("toast", "withdrawn “Be the computer")
    assert [pupil["shown_name"] for pupil in teacher.pupils] == ["María José", "Bo"]


def test_a_teachers_own_handout_starts_blank_and_she_sees_its_box(laptop, server):
    wall, teacher = laptop, Teacher(server)
    wall.goto(teacher.made["url"])
    press(wall, "Hand out", "Write your own")
    wall.locator("#step-kind").select_option("seed")
    wall.get_by_label("Instructions").fill("Only for seeds")
    wall.keyboard.press("Escape")
    press(wall, "Write your own")
    expect(wall.get_by_label("Instructions")).to_have_value("Only for seeds")
    expect(wall.locator("#step-kind")).to_have_value("seed")
    press(wall, "Hand it out")
    expect(wall.locator("#viewed")).to_have_value("2")
    teacher.join("Ada")
    wall.locator("#pupil-1").click()
    expect(wall.frame_locator("#shown iframe").locator("#population")).to_have_text("0")
    frame = wall.locator("#shown iframe").element_handle().content_frame()
    tint = f"""async () => {{
        const [x, y] = await ({_PLACE})([0, 0]), [far] = await ({_PLACE})([3, 0]);
        const at = (x) => board.getContext("2d").getImageData(x, y, 1, 1).data.join();
        return at(x) !== at(far);
    }}"""
    eventually(lambda: frame.evaluate(tint))
    press(wall, "Back to the wall", "Hand out", "Write your own")
    expect(wall.get_by_label("Instructions")).to_have_value("")
    expect(wall.locator("#step-kind")).to_have_value("")


def test_a_class_of_a_ready_lesson_can_be_named(laptop, server):
    laptop.goto(f"{server.url}/lessons/computing")
    expect(laptop.locator("#saving")).to_contain_text("Make a copy")
    press(laptop, "Start a class")
    laptop.get_by_label("such as 8A").fill("8A")
    press(laptop, "Start")
    expect(laptop.locator("#class-title")).to_have_text("8A: Computing with gliders")


def test_a_teacher_reads_a_pupils_number_as_her_own_region_writes_it(browser, server):
    teacher = Teacher(server)
    teacher.hand_out(task={"type": "number", "answer": 1.125})
    check(server, teacher.join("Ada"), "1.125")
    with browser.new_page(locale="de-DE") as wall:
        wall.goto(teacher.made["url"])
        expect(wall.locator("#pupils")).to_contain_text("1,125")


def test_puzzles_are_solved_remembered_and_shared(visit, server):
    def begin(page):
        check_screen(page, "puzzles")
        page.get_by_role("link", name="Begin").click()

    player = visit(f"{server.url}/puzzles", arrive=begin, **SMALL_PHONE | CLIPBOARD)
    page = player.page
    player.press("Hint")
    player.expect_text("task-hints", "2 or 3 neighbours")
    for cell in BLOCK:
        player.click(cell)
    player.until(lambda: "2o$2o" in page.evaluate("JSON.stringify(localStorage)"))
    player.reload()
    player.expect_counter("population", 4)
    player.press("Check")
    player.expect_text("task-verdict", "★ You took 4, and par is 4.")
    assert player.share_of_board() >= 0.5
    player.press("Share my solution")
    friend = visit(copied(page))
    friend.expect_counter("population", 4)
    friend.press("Check")
    friend.expect_text("task-verdict", "Yes!")
    expect(friend.page.locator("#task-result")).to_have_text("par 4")

    page.goto(f"{server.url}/puzzles/first-shot")
    player.press("Glider ×1")
    page.locator("#ghost-bar").wait_for()
    player.click((-5, -5))
    player.expect_counter("population", 5)
    player.press("Step", "Check")
    player.expect_text("task-verdict", "The lamp lights")
    page.get_by_role("link", name="All puzzles").click()
    player.expect_text("progress", "2 of 48 solved, 2 at par.")
    player.press("Make your own")
    expect(page.get_by_label("The lesson's title")).to_have_value("My puzzle")
    press(page, "Send to a friend")
    expect(page.locator("#toast")).to_contain_text("Not ready yet: draw the pattern")
