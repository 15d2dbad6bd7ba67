"""Reading files, refusing bad ones, and identifying patterns."""

import gzip
import io
import tracemalloc
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np
from PIL import Image

import lifecast
from bench.common import Row, figure, soup, timed, under
from engine.library.catalogue import CLASSICS
from engine.limits import MAX_TEXT_BYTES


def _cost(content: bytes) -> tuple[float, float]:
    """Seconds and peak megabytes to read a file, or to refuse it."""

    def attempt() -> None:
        with suppress(lifecast.LifeError):
            lifecast.parse(content)

    seconds = min(timed(attempt) for _ in range(2))
    tracemalloc.start()
    attempt()
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    return seconds, peak


def files() -> Iterator[Row]:
    """Reading RLE, and the memory that it takes."""
    texts = [lifecast.encode(soup(side, side)) for side in (1830, 3660, 6900)]
    for text in texts:
        (seconds, peak), size = _cost(text), len(text) / 1e6
        what, detail = f"Read {figure(size)} MB of soup", f", {figure(peak)} MB"
        yield (
            under(what, seconds, 1, " s", detail)
            if 9 < size < 11
            else Row(what, f"{figure(seconds)} s{detail}")
        )
    gaps = np.random.default_rng(1).integers(64, 999, (1400, 1450))
    sparse = "$\n".join("".join(f"{gap}bo" for gap in row) for row in gaps.tolist()).encode() + b"!"
    seconds, peak = _cost(sparse)
    yield under(
        f"Read {figure(len(sparse) / 1e6)} MB of scattered cells",
        seconds,
        1,
        " s",
        f", {figure(peak)} MB",
    )
    refusals = [
        b"x = 1, y = 1\n99999999999o!",
        gzip.compress(bytes(10 * MAX_TEXT_BYTES), 1),
        gzip.compress(texts[2], 1)[:-100],
        texts[2][:-100_000].replace(b"\n", b"\r\n"),
        b"[M2]\n*$\n" + b"4 1 0 0 1\n" * 3_900_000 + b"4 0 0 0 9999999",  # a missing node
    ]
    seconds, peak = map(max, zip(*map(_cost, refusals), strict=True))
    yield Row(
        "Refuse a cut-off or absurd file, at worst",
        f"{figure(seconds)} s, {figure(peak)} MB",
        "< 2 s, 200 MB",
        seconds < 2 and peak < 200,
    )
    grain = np.random.default_rng(1).integers(256, size=(756, 1008, 3), dtype=np.uint8)
    Image.fromarray(grain).resize((4032, 3024)).save(photo := io.BytesIO(), "JPEG", quality=92)
    seconds = timed(lambda: lifecast.Pattern.from_image(photo))
    yield under("Make a pattern of a 12-megapixel photo", seconds, 1, " s")


def identifying() -> Iterator[Row]:
    """What is this?"""
    small = [
        one
        for one in CLASSICS.values()
        if one.family in ("still-lifes", "oscillators", "spaceships") and one.about
    ]
    seconds, name = max(
        (timed(partial(lifecast.identify, one.pattern())), one.name) for one in small
    )
    what = f"Slowest of {len(small)} common objects"
    yield under(what, 1000 * seconds, 100, " ms", f" ({name})")
    yield under(
        "The acorn's census",
        timed(partial(lifecast.identify, CLASSICS["acorn"].pattern())),
        2,
        " s",
    )
