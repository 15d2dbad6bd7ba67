"""Words and pictures as patterns."""

import io

import numpy as np
import pymupdf_fonts
import pytest
from PIL import Image, ImageFont

from lifecast import LifeError, Pattern
from tests.support.photos import NOISE, SHAPE, claiming, photo_of, saved


def cells_of(file, width, height, **options):
    return Pattern.from_image(file, width, **options).to_array((0, 0, width, height))


def rows_of(text, height=24):
    return Pattern.from_text(text, height=height).to_array()


@pytest.mark.parametrize("height", [7, 16, 100])
def test_letters_are_as_high_as_asked_and_have_their_shape(height):
    letter = rows_of("L", height)
    assert len(letter) == height
    assert (
        letter[:, 1].all()
        and letter[-1, : height // 2].all()
        and not letter[: height // 2, -1].any()
    )


@pytest.mark.parametrize("letter", "ÉñüÅőžЙ")
def test_an_accent_stands_apart_above_its_letter(letter):
    assert not rows_of(letter, 40)[:14].any(axis=1).all()


def test_letters_of_many_alphabets_are_all_different_however_they_are_composed():
    letters = "EÉÈÊËĘĖĚcçćčlłoøőơßğşệΩάЖґ"
    assert len({rows_of(letter).tobytes() for letter in letters}) == len(letters)
    assert np.array_equal(rows_of("Zoe\u0308"), rows_of("Zo\u00eb"))


def test_lines_are_stacked():
    assert np.diff(rows_of("HI\r\nHI", 30).any(axis=1)).sum() == 2


@pytest.mark.parametrize(
    ("text", "height", "cause"),
    [
        ("Ana 愛", 16, r"cannot draw '愛' \(U\+611B\)"),
        ("🙂", 16, r"U\+1F642"),
        ("a\x07", 16, r"U\+0007"),
        (" \n", 16, "nothing to draw"),
        ("A\n" * 40, 16, "give a larger one"),
        ("Ana", 0, "`height` must be at least 1"),
        ("Ana", 10**9, "too large"),
        ("A" * 1001, 16, "1,000 characters"),
        ("A" * 100, 200, "16,384 cells a side"),
    ],
    ids=lambda value: ascii(value)[:12],
)
def test_text_that_cannot_be_drawn_is_refused(text, height, cause):
    with pytest.raises(LifeError, match=cause):
        Pattern.from_text(text, height)


def test_a_script_that_needs_shaping_is_refused_where_pillow_cannot_shape(monkeypatch):
    monkeypatch.setattr(ImageFont.core, "HAVE_RAQM", False)
    assert Pattern.from_text("José").population
    with pytest.raises(LifeError, match="FriBiDi"):
        Pattern.from_text("سلام")


def test_a_font_of_ones_own(tmp_path):
    (font := tmp_path / "symbols.ttf").write_bytes(pymupdf_fonts.myfont("symbol2"))
    assert Pattern.from_text("♞", font=font).population
    font.write_text("not a font")
    with pytest.raises(LifeError, match="not a font"):
        Pattern.from_text("A", font=font)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF"])
def test_dark_is_alive(kind, tmp_path):
    photo_of(SHAPE).save(path := tmp_path / "picture", kind)
    assert np.array_equal(cells_of(path, 3, 2), SHAPE)
    assert np.array_equal(cells_of(str(path), 3, 2, invert=True), ~SHAPE)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_obeyed(orientation, kind):
    # The standard names the sides on which the stored first row and first column are to be seen.
    cells = SHAPE.T if orientation > 4 else SHAPE
    upright = [cells, cells[:, ::-1], cells[::-1, ::-1], cells[::-1]][(orientation - 1) % 4]
    exif = Image.Exif()
    exif[0x0112] = orientation
    file = saved(photo_of(SHAPE), kind, exif=exif)
    assert np.array_equal(Pattern.from_image(file, upright.shape[1]).to_array(), upright)


@pytest.mark.parametrize("dither", [False, True])
def test_transparent_is_dead_whatever_its_colour(dither):
    pixels = np.array([[[0, 255], [0, 0], [255, 0], [255, 255]]], np.uint8)
    for invert, alive in [(False, [[0, 0]]), (True, [[3, 0]])]:
        pattern = Pattern.from_image(
            saved(Image.fromarray(pixels)), 4, invert=invert, dither=dither
        )
        assert pattern.to_points().tolist() == alive
    assert not Pattern.from_image(saved(photo_of(SHAPE), "GIF", transparency=0), 3).population


def test_greys_are_cut_at_the_threshold_or_dithered():
    deep = Image.fromarray(np.array([[10_000, 30_000, 50_000]], np.uint16))
    for threshold, alive in [(0.1, 3), (0.5, 2), (0.7, 1)]:
        assert Pattern.from_image(saved(deep), 3, threshold=threshold).population == alive
    grey = saved(Image.new("L", (100, 100), 191))
    assert Pattern.from_image(grey, 100, dither=True).population == pytest.approx(2500, rel=0.05)


BAD_PICTURES = {
    "empty": (b"", "not a picture"),
    "a pattern": (b"x = 3, y = 1\n3o!", "not a picture"),
    "half a PNG": (saved(NOISE).getvalue()[:2000], "damaged"),
    "half a JPEG": (saved(NOISE, "JPEG").getvalue()[:1000], "damaged"),
    "a TIFF whose data is at a fraction": (
        saved(NOISE, "TIFF").getvalue().replace(b"\x11\x01\x04\x00", b"\x11\x01\x0a\x00", 1),
        "damaged",
    ),
    "just too large": (claiming(11_000, 11_000), "120 megapixels"),
    "absurd": (claiming(10**6, 10**6), "120 megapixels"),
    "a thread": (saved(Image.new("L", (1, 1000))).getvalue(), "16,384 cells a side"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", BAD_PICTURES)
def test_a_bad_picture_is_refused(name):
    data, cause = BAD_PICTURES[name]
    with pytest.raises(LifeError, match=cause):
        Pattern.from_image(io.BytesIO(data))
