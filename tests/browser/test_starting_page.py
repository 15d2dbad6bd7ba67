from playwright.sync_api import expect

from tests.browser.screens import check_accessible
from tests.support.starting import compiling


def test_the_starting_page_shows_progress_and_then_opens_what_was_asked_for(browser, tmp_path):
    with compiling(tmp_path) as server, browser.new_page() as page:
        page.goto(asked := f"{server.url}/learn?from=mail#fragment")
        bar = page.get_by_role("progressbar")
        expect(page.get_by_role("heading")).to_have_text("Lifecast is starting")
        expect(page.get_by_role("main")).to_have_css("display", "grid")  # its policy allows that
        check_accessible(page, "starting")
        total = int(bar.get_attribute("max"))
        expect(bar).to_have_attribute("value", str(total - 2))
        (tmp_path / "second").touch()
        expect(page.get_by_text(f"{total - 1} of {total}")).to_be_visible()
        (tmp_path / "finish").touch()
        expect(page.locator("#board")).to_be_visible()
        assert page.url == asked
