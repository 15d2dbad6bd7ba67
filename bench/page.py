"""The page in headless Chromium, which draws without a GPU and shares the server's cores."""

from collections.abc import Iterator
from statistics import median
from typing import Any

from playwright.sync_api import sync_playwright

import lifecast
from bench.common import Row, at_least, figure, serving, soup, under
from tests.support.page import PHONE, Person
from tests.support.programs import system_chromium

FULL_HD = {"viewport": {"width": 1920, "height": 1080}}
TRAILS: dict[str, Any] = {"look": {"palette": "aurora", "colouring": "trails"}}
PLANE, TORUS = "B3/S23", "B3/S23:T1920,1080"

_NOTE_FIRST_CELLS = """
const draw = CanvasRenderingContext2D.prototype.putImageData;
CanvasRenderingContext2D.prototype.putImageData = function (...values) {
  window.firstCells ??= performance.now();
  draw.apply(this, values);
};"""
_BYTES_BEFORE_CELLS = """() => performance.getEntries()
  .filter((entry) => entry.transferSize && entry.startTime < window.firstCells)
  .reduce((sum, entry) => sum + entry.transferSize, 0)"""
# Paints and frames from the server, a second, over five seconds of circling or of standing still.
_MEASURE = """await new Promise((done) => {
  let [paints, frames] = [0, 0];
  const start = performance.now();
  app.stage.layers.add(() => paints++);
  app.session.frame.onChange(() => frames++);
  requestAnimationFrame(function tick(now) {
    if (PANS) app.camera.pan(6 * Math.cos((now - start) / 400), 6 * Math.sin((now - start) / 400));
    if (now - start < 5000) requestAnimationFrame(tick);
    else done([paints / 5, frames / 5]);
  });
})"""


def _first_visit(browser: Any, server: Any, locale: str) -> list[float]:
    """The milliseconds and the bytes before the first cells."""
    person = Person(
        browser, server.url, lambda page: page.add_init_script(_NOTE_FIRST_CELLS), locale=locale
    )
    person.page.wait_for_timeout(300)
    figures = [person.page.evaluate(one) for one in ("window.firstCells", _BYTES_BEFORE_CELLS)]
    person.page.context.close()
    return figures


def _watch_soup(
    browser: Any,
    server: Any,
    rule: str,
    size: int,
    pans: bool,
    slowdown: int,
    look: dict[str, str] | None = None,
    **options: Any,
) -> list[float]:
    session = server.create(lifecast.encode(soup(1920, 1080, rule)))
    server.command(session, "look", **look or {})
    server.command(session, "speed", rate=60)
    person = Person(browser, session["url"], **options)
    person.app(f"app.camera.zoomBy({size} * app.camera.ratio / app.camera.cellSize)")
    middle = "{x: 0n, y: 0n," if ":" in rule else "{x: 900n, y: 500n,"
    person.app(f"app.camera.frame({middle} width: 1n, height: 1n}}, {{largest: {size}}})")
    device = person.page.context.new_cdp_session(person.page)
    device.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    person.press("Play")
    person.page.wait_for_timeout(500)
    rates = person.app(_MEASURE.replace("PANS", str(pans).lower()))
    person.page.context.close()
    return rates


def _pan_over_labels(browser: Any, server: Any, count: int) -> float:
    script = "".join(
        f'#C [[ LABEL {n % 25 * 18} {n // 25 * 6} 4 "Label {n}" ]]\n' for n in range(count)
    )
    session = server.create(f"#C [[ LABELSIZE 12 ]]\n{script}x = 1, y = 1\no!".encode())
    person = Person(browser, session["url"], **FULL_HD)
    person.app("app.camera.frame({x: 216n, y: 117n, width: 1n, height: 1n}, {largest: 4})")
    person.page.wait_for_timeout(1000)
    paints, _ = person.app(_MEASURE.replace("PANS", "true"))
    person.page.context.close()
    return float(paints)


def page() -> Iterator[Row]:
    """Loading the page, and painting a 1920×1080 soup as its frames are sent."""
    with serving() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=system_chromium())
        for locale, how in (("en", "in English"), ("ar", "in Arabic")):
            visits = [_first_visit(browser, server, locale) for _ in range(5)]
            first_cells, size = map(median, zip(*visits, strict=True))
            yield under(f"First cells, {how}, with an empty cache", first_cells, 500, " ms")
            yield under("On the wire before them", size / 1000, 150, " KB")
        cases = [
            ("A torus, at 4 px a cell", TORUS, 4, False, 1, FULL_HD, 60),
            ("The plane", PLANE, 4, False, 1, FULL_HD, 60),
            ("Panning", PLANE, 4, True, 1, FULL_HD, 60),
            ("Panning, with trails", PLANE, 4, True, 1, FULL_HD | TRAILS, 60),
            ("Panning over hexagons of 12 px", "B2/S34H", 12, True, 1, FULL_HD, 60),
            ("Panning at 1 px a cell", PLANE, 1, True, 1, FULL_HD, 60),
            ("Panning on a phone, CPU slowed 4×", PLANE, 4, True, 4, PHONE, 30),
        ]
        for what, rule, cell, pans, slowdown, options, target in cases:
            paints, frames = _watch_soup(browser, server, rule, cell, pans, slowdown, **options)
            yield at_least(what, round(paints), target, " fps", f" ({figure(frames)} sent)")
        paints = _pan_over_labels(browser, server, 1000)
        yield at_least("Panning over 1,000 labels", round(paints), 60, " fps")
