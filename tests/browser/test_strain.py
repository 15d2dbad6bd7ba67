"""The page while the server has more to do than it can do at once."""

from playwright.sync_api import expect

from tests.support.forking import ForkedServer
from tests.support.server import eventually


def test_a_slow_export_shows_progress_outlasts_its_dialog_and_can_be_cancelled(visit, tmp_path):
    with ForkedServer(tmp_path, LIFECAST_JOB_SECONDS=600, LIFECAST_METRICS="true") as server:
        session = server.create(b"x = 0, y = 0, rule = Life:T8192,8192\n!")
        server.command(session, "random")
        person = visit(session["url"])
        person.open("More", "Download")
        person.page.get_by_label("Generations in the GIF or video").fill("300")
        person.press("Animated GIF")
        person.until(lambda: person.page.locator("#job-progress").evaluate("bar => bar.value"))
        person.press("Cancel", "Animated GIF")
        person.button("Cancel").wait_for()
        person.page.evaluate("document.activeElement.blur()")
        person.keys("Escape")
        expect(person.page.locator("#export-panel")).to_be_hidden()
        person.press("Cancel")
        expect(person.page.locator("#toast")).to_have_text("Cancelled.")
        expect(person.page.locator("#job")).to_be_hidden()
        eventually(lambda: b"lifecast_jobs 0.0" in server.request("/metrics")[1])


def test_a_board_that_no_longer_fits_the_server_says_so(visit, tmp_path):
    with ForkedServer(tmp_path) as server:
        session = server.create(b"x = 3, y = 1, rule = Life:T8000,8000\n3o!")
    with ForkedServer(tmp_path, LIFECAST_TOTAL_MEMORY_MB=20) as server:
        person = visit(server.url)
        person.page.goto(f"{server.url}/s/{session['id']}")
        expect(person.page.locator("#connection")).to_contain_text("MB of memory")
