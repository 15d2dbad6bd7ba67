"""The atlas: reading it, searching it in Chromium, its pages, and naming what is picked."""

from collections.abc import Iterator
from functools import partial
from statistics import median

from playwright.sync_api import sync_playwright

import lifecast
from bench.common import Row, serving, soup, timed, under
from engine.library import CLASSICS, identify_at
from tests.support.page import Person
from tests.support.programs import system_chromium

_QUERIES = [
    "g",
    "glider",
    "snark",
    "p30 gun",
    "buckingham",
    "c/4 diagonal",
    "Gosper glider gnu",
    "",
]
_OPEN_LIBRARY = """() => new Promise((done) => {
  const start = performance.now();
  document.querySelector("[data-action=library]").click();
  requestAnimationFrame(function check() {
    if (document.querySelector("#shelf img")?.naturalWidth) done(performance.now() - start);
    else requestAnimationFrame(check);
  });
})"""
# From the key until its tiles are laid out.
_SEARCH = """(query) => new Promise((done) => {
  const [field, start] = [document.querySelector("#library-search"), performance.now()];
  field.value = query;
  field.dispatchEvent(new Event("input"));
  document.querySelector("#shelf").getBoundingClientRect();
  const laidOut = performance.now() - start;
  setTimeout(() => done(laidOut), 100);
})"""


def atlas() -> Iterator[Row]:
    """The atlas, with Golly's collection in the library too."""
    with serving() as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=system_chromium())
        openings, searches = [], []
        for _ in range(5):
            page = Person(browser, server.url).page
            page.wait_for_timeout(300)
            openings.append(page.evaluate(_OPEN_LIBRARY))
            searches.append([page.evaluate(_SEARCH, query) for query in _QUERIES])
            page.context.close()
        yield under("Open the library, with an empty cache", median(openings), 200, " ms")
        slowest = max(map(median, zip(*searches, strict=True)))
        yield under(f"The slowest of {len(_QUERIES)} searches, until laid out", slowest, 50, " ms")
        pages = [timed(partial(server.request, f"/patterns/{key}")) for key in [*CLASSICS][::20]]
        yield under("A pattern's page, median", 1000 * median(pages), 50, " ms")
    board = lifecast.advance(soup(300, 300), 300)
    points = board.to_points()[:: board.population // 20].tolist()
    first, *rest = (timed(partial(identify_at, board, x, y, 0.01)) for x, y in points)
    yield under("A server's first pick", first, 5, " s")
    yield under("Later picks, median", 1000 * median(rest), 200, " ms")
