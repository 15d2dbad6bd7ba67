"""A person at the page, who can point at cells and see what the canvas shows."""

from playwright.sync_api import expect

from tests.support.labels import label
from tests.support.server import eventually

PHONE = {
    "viewport": {"width": 390, "height": 780},
    "device_scale_factor": 3,
    "has_touch": True,
    "is_mobile": True,
}
# With a ninth of the pixels to paint.
PLAIN_PHONE = PHONE | {"device_scale_factor": 1}
APP = "(await import(document.querySelector('script[type=module]').src)).app"
PLACE = f"""async ([x, y]) => {{
    const {{camera}} = {APP};
    const corner = camera.pointOf({{x: BigInt(x), y: BigInt(y)}});
    return corner.map((at) => (at + camera.cellSize / 2) / camera.ratio);
}}"""
COLOURS = f"""async (cells) => {{
    const {{camera, stage}} = {APP};
    await new Promise(requestAnimationFrame);
    const {{data, width}} = stage.context.getImageData(0, 0, camera.width, camera.height);
    return cells.map(([x, y]) => {{
        const corner = camera.pointOf({{x: BigInt(x), y: BigInt(y)}});
        const middle = corner.map((at) => Math.floor(at + camera.cellSize / 2));
        const start = 4 * (middle[1] * width + middle[0]);
        return [...data.subarray(start, start + 3)];
    }});
}}"""

UNCOVERED = """() => {
    const boxes = [...document.querySelectorAll("#counters, #dock > .glass:not(.pill)")]
        .map((part) => part.getBoundingClientRect());
    const isClear = (_, y) => boxes.every(({top, bottom}) => y < top || y >= bottom);
    return Array.from({length: innerHeight}).filter(isClear).length / innerHeight;
}"""


class Person:
    def __init__(
        self, browser, url, prepare=lambda page: None, arrive=lambda page: None, **options
    ):
        defaults = {"viewport": {"width": 1000, "height": 700}, "color_scheme": "dark"}
        self.page = browser.new_context(**defaults | options).new_page()
        self.page.set_default_timeout(15_000)
        self.locale, self.problems = options.get("locale", "en"), []
        self.page.on("pageerror", lambda error: self.problems.append(error.stack))
        self.page.on("console", self._note_console)
        prepare(self.page)
        self.page.goto(url)
        arrive(self.page)
        self.wait_for_board()

    def _note_console(self, message):
        if "Content Security Policy" in message.text or "Invalid frame header" in message.text:
            self.problems.append(message.text)

    def wait_for_board(self):
        self.until(lambda: self.app("app.session.revision > 0"))

    def app(self, expression):
        return self.page.evaluate(f"async () => {{ const app = {APP}; return {expression}; }}")

    def until(self, check):
        return eventually(lambda: self.page.wait_for_timeout(1) or check())

    @property
    def session(self):
        self.page.wait_for_url("**/s/*")
        return {"id": self.page.url.split("/s/")[1].split("#")[0]}

    def button(self, name):
        within = self.page.locator("dialog[open]")
        return (within if within.count() else self.page).get_by_role(
            "button", name=label(self.locale, name, exact=True), exact=True
        )

    def press(self, *names):
        for name in names:
            self.button(name).first.click()

    def open(self, *names):
        """Presses buttons that end in a panel other than the menu, and waits for it."""
        self.press(*names)
        self.page.locator("dialog[open]:not(#menu-panel), .card:visible").first.wait_for()
        # A person is slower. Our next press could be taken for the rest of a double one.
        self.page.dispatch_event("body", "click", {"detail": 1})

    def expect_counter(self, name, value):
        expect(self.page.locator(f"#{name}")).to_have_text(str(value))

    def place(self, cell):
        return self.page.evaluate(PLACE, list(map(str, cell)))

    def click(self, cell):
        self.page.mouse.click(*self.place(cell))

    def drag(self, *cells, release=True):
        self.page.mouse.move(*self.place(cells[0]))
        self.page.mouse.down()
        for cell in cells[1:]:
            self.page.mouse.move(*self.place(cell))
        if release:
            self.page.mouse.up()

    def touch(self, *moments, ending="touchEnd"):
        """Each moment lists where every finger is, in CSS pixels, or is seconds to wait."""
        device, down = self.page.context.new_cdp_session(self.page), 0
        for fingers in moments:
            if isinstance(fingers, float):
                self.page.wait_for_timeout(1000 * fingers)
                continue
            kind, down = "touchStart" if len(fingers) > down else "touchMove", len(fingers)
            points = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(fingers)]
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        device.send("Input.dispatchTouchEvent", {"type": ending, "touchPoints": []})

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def middle_of(self, name):
        box = self.button(name).first.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def expect_text(self, identifier, text):
        expect(self.page.locator(f"#{identifier}")).to_contain_text(text)

    def settle(self):
        """Waits until the server has answered all that the page has to say."""
        self.page.wait_for_timeout(100)
        self.until(lambda: self.app("app.session.outbox.size") == 0)

    def reload(self):
        self.page.reload()
        self.wait_for_board()

    def choose(self, search):
        self.open("Patterns")
        self.page.get_by_label(label(self.locale, "Search patterns")).fill(search)
        self.page.locator("#shelf .tile").first.click()
        expect(self.page.locator("#library-panel")).to_be_hidden()

    def share_of_board(self):
        """How much of the screen's height no card or bar reaches into."""
        return self.page.evaluate(UNCOVERED)

    def colours(self, cells):
        return self.page.evaluate(COLOURS, [list(map(str, cell)) for cell in cells])

    def lit(self, around=(0, 0), reach=9):
        """The cells near a point that are bright on the dark theme's canvas."""
        span = range(-reach, reach + 1)
        cells = [(around[0] + x, around[1] + y) for x in span for y in span]
        return {
            cell for cell, rgb in zip(cells, self.colours(cells), strict=True) if sum(rgb) > 350
        }

    def expect_lit(self, cells, **where):
        try:
            self.until(lambda: self.lit(**where) == cells)
        except AssertionError:
            lit = self.lit(**where)
            assert lit == cells, f"missing {cells - lit}, and extra {lit - cells}"
