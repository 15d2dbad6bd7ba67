"""A board's look: its palettes, where it goes, and the pictures that the server makes with it."""

import html
import io
import re

import numpy as np
import pytest
from PIL import Image, ImageColor

from engine.annotations import OUR_PALETTES, PALETTES

GLIDER = b"bo$2bo$3o!"
# Machado, Oliveira and Fernandes (2009), at full severity, for linear red, green and blue.
VISIONS = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def luminance(colour, vision):
    values = np.array(ImageColor.getrgb(colour)) / 255
    linear = np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)
    return np.clip(VISIONS[vision] @ linear, 0, 1) @ (0.2126, 0.7152, 0.0722)


def contrast(one, other, vision):
    darker, lighter = sorted(luminance(colour, vision) + 0.05 for colour in (one, other))
    return lighter / darker


@pytest.mark.parametrize("name", OUR_PALETTES)
def test_a_palette_can_be_read_with_any_colour_vision(name):
    for colours, is_dark in zip(PALETTES[name], (True, False), strict=True):
        assert colours.is_dark == is_dark
        for vision in VISIONS:
            for cell in (colours.young, colours.grown, colours.old, colours.plain):
                assert contrast(cell, colours.board, vision) >= 3, (vision, cell)  # WCAG 1.4.11
            assert contrast(colours.young, colours.old, vision) >= 1.5, (vision, is_dark)


def api(session, route):
    return f"/api/sessions/{session['id']}/{route}"


def look_of(site, session):
    return site.request(api(session, "notes"))[1]["opening"]["look"]


def picture(site, path):
    return Image.open(io.BytesIO(site.request(path)[1]))


def test_a_look_lasts_through_new_runs_until_a_pattern_brings_a_theme(site):
    session = site.create(GLIDER)
    site.command(session, "look", palette="ocean")
    site.command(session, "look", colouring="trails", counts=True)
    chosen = {"palette": "ocean", "colouring": "trails", "counts": True}
    for command, fields in [("clear", {}), ("random", {}), ("load", {"pattern": "3o!"})]:
        site.command(session, command, **fields)
        assert look_of(site, session) == chosen
    site.command(session, "load", pattern="#C [[ THEME Inverse ]]\n3o!")
    assert look_of(site, session)["palette"] == "inverse"
    site.command(session, "undo")
    assert look_of(site, session) == chosen


def test_an_unknown_look_is_refused_with_the_choices(site):
    session = site.create(GLIDER)
    body = b'{"type": "look", "palette": "mauve"}'
    status, answer = site.request(api(session, "commands"), body)
    assert (status, "ocean" in answer["error"], look_of(site, session)) == (400, True, None)
    for look in ("mauve", "ocean,sparkly"):
        assert site.request(f"/?look={look}&pattern=glider")[0] == 400


@pytest.mark.parametrize("pattern", [{"library": "glider"}, {"pattern": "#C [[ THEME 2 ]]\n3o!"}])
def test_a_frozen_link_has_the_look_and_unfurls_in_it(site, pattern):
    session = site.create()
    site.command(session, "load", **pattern)
    site.command(session, "look", palette="ocean", colouring="plain")
    query = site.request(api(session, "link"))[1]["query"]
    assert query.startswith("look=ocean,plain&")
    page = site.request(f"/?{query}")[1].decode()
    address = html.unescape(re.search('og:image" content="http://localhost(.*?)"', page)[1])
    image, colours = picture(site, address).convert("RGB"), PALETTES["ocean"].dark
    assert image.size == (1200, 630)
    assert {rgb for _, rgb in image.getcolors()} == {
        ImageColor.getrgb(colour) for colour in (colours.board, colours.plain)
    }


def test_what_a_link_unfurls_with_gives_no_editing_link_away(site):
    session = site.create(GLIDER)
    secret = session["id"][10:]
    tags = re.findall("<meta .*>", site.request(f"/s/{session['id']}")[1].decode())
    assert any(session["watch_id"] in tag and "og:image" in tag for tag in tags)
    assert not any(secret in tag for tag in tags)


@pytest.mark.parametrize(
    ("opened", "drawn", "shown"),
    [(b"o2bo!", [], 0), (b"3o!", [], 9), (b"3o!", [[9, 9]], 2)],
    ids=["died", "opened", "drawn on"],
)
def test_a_link_unfurls_with_the_drawing_unless_an_opened_pattern_lives(site, opened, drawn, shown):
    session, pictures = site.create(opened), {}
    for generation in (0, 2, 9):
        site.command(session, "goto", generation=generation)
        if drawn and generation == 2:
            site.command(session, "set", cells=drawn)
        pictures[generation] = site.request(api(session, "pattern.png"))[1]
    cover = site.request(api(session, "cover.png"))[1]
    assert [at for at, image in pictures.items() if image == cover] == [shown]


def test_the_servers_gif_has_ages(site):
    film = picture(site, api(site.create(b"2o$2o!"), "pattern.gif?frames=8&area=0,0,2,2"))
    first = film.convert("RGB").getpixel((5, 5))
    film.seek(7)
    colours = PALETTES["ember"].dark
    assert [first, film.convert("RGB").getpixel((5, 5))] == [
        ImageColor.getrgb(colour) for colour in (colours.young, colours.old)
    ]


@pytest.mark.parametrize(
    ("name", "period"), [("block", 1), ("pulsar", 3), ("queen-bee-shuttle", 30)]
)
def test_a_looping_gif_starts_with_the_ages_and_trails_that_it_ends_with(site, name, period):
    session = site.create()
    site.command(session, "load", library=name)
    site.command(session, "look", colouring="trails")
    loop, long = (
        picture(site, api(session, f"pattern.gif?width=64&height=64&frames={frames}"))
        for frames in (0, 60)
    )
    assert loop.n_frames == period
    for frame in range(period):
        loop.seek(frame)
        long.seek(30 + frame)
        assert loop.convert("RGB").tobytes() == long.convert("RGB").tobytes()


def test_the_servers_picture_of_a_hexagonal_rule_puts_six_neighbours_in_a_ring(site):
    session = site.create(b"x = 3, y = 3, rule = HexLife\n2o$obo$b2o!")
    y, x = np.nonzero(np.array(picture(site, api(session, "pattern.png?area=0,0,3,3"))))
    places = (x - x.mean()) + 1j * (y - y.mean())
    sixths = np.round(np.angle(places) * 3 / np.pi) % 6
    middles = [abs(places[sixths == sixth].mean()) for sixth in range(6)]
    assert middles == pytest.approx([24] * 6, abs=0.6)
    assert len(x) / 6 == pytest.approx(23**2 * 3**0.5 / 2, rel=0.04)


@pytest.mark.parametrize(("query", "count"), [("frames=5", 5), ("frames=5&loop=1", 2)])
def test_a_film_has_its_frames_and_leaves_the_board_alone(site, query, count):
    session = site.create(b"3o!")
    film, generations = site.request(api(session, f"film?area=-5,-5,10,10&{query}"))[1], []
    while film:
        size = 4 + int.from_bytes(film[:4], "little")
        generations.append(int(re.search(rb'"generation":"(\d+)"', film[:size])[1]))
        film = film[size:]
    assert generations == [*range(count)]
    assert site.request(api(session, "")[:-1])[1]["generation"] == 0


@pytest.mark.parametrize("query", ["", "area=0,0,99999,99999"])
def test_a_film_needs_an_area_that_a_window_could_hold(site, query):
    assert "tiles" in site.request(api(site.create(GLIDER), f"film?{query}"))[1]["error"]
