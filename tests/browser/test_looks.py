"""Palettes, neighbour counts, hexagons, and views that move by themselves."""

import math

import pytest
from PIL import ImageColor
from playwright.sync_api import expect

import lifecast
from engine.annotations import PALETTES
from tests.support.page import PHONE
from tests.support.patterns import points_of, soup
from tests.support.thinning import long, thinned

# Each number that the next drawing writes, with its cell and whether it is ringed.
COUNTS = """(() => {
  const {stage, camera} = app, {context} = stage, found = [];
  context.fillText = (text, x, y) => {
    const cell = camera.cellAt(x, y);
    found.push([Number(cell.x), Number(cell.y), Number(text), false]);
  };
  context.arc = () => { found.at(-1)[3] = true; };
  stage.draw();
  delete context.fillText, delete context.arc;
  return found;
})()"""
MIDDLE = "[app.camera.position.x, app.camera.position.y].map(([at, past]) => Number(at) + past)"


def rgb(palette, part, scheme="dark"):
    return list(ImageColor.getrgb(getattr(getattr(PALETTES[palette], scheme), part)))


def test_a_palette_reaches_watchers_and_embeds_and_a_watchers_own_stays_with_them(visit, server):
    board = server.create(b"2o$2o!")
    person, watcher = visit(board["url"]), visit(board["watch_url"], color_scheme="light")
    person.open("More", "Colours and density")
    person.page.wait_for_timeout(450)  # or the next press might be the second of a double one
    person.page.get_by_label("Ocean").check()
    cells = [(0, 0), (3, 3)]
    light = [rgb("ocean", part, "light") for part in ("young", "board")]
    watcher.until(lambda: watcher.colours(cells) == light)
    watcher.open("More", "Colours and density")
    watcher.page.wait_for_timeout(450)
    watcher.page.get_by_label("Honey").check()
    watcher.until(lambda: watcher.colours(cells)[0] == rgb("honey", "young", "light"))
    for other in (person, visit(f"{board['watch_url']}/embed")):
        assert other.colours(cells) == [rgb("ocean", "young"), rgb("ocean", "board")]


@pytest.mark.parametrize(
    ("rule", "skipped"), [long("B36/S23", []), ("B2o/S2m34H", [(1, -1), (-1, 1)])], ids=["6", "hex"]
)
def test_counts_are_the_rules_and_ring_what_changes(visit, server, rule, skipped):
    start = soup(8, 8, rule)
    board = server.create(lifecast.encode(start))
    server.command(board, "look", counts=True)
    person, now = visit(board["url"]), points_of(start)
    around = {(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)} - {(0, 0), *skipped}
    near = now | {(x + dx, y + dy) for x, y in now for dx, dy in around}
    changing = now ^ points_of(lifecast.advance(start, 1))
    expected = [
        [x, y, sum((x + dx, y + dy) in now for dx, dy in around), (x, y) in changing]
        for x, y in sorted(near)
    ]
    person.until(lambda: sorted(person.app(COUNTS)) == expected)


@pytest.mark.parametrize("device", thinned([PHONE, {}], 2), ids=["phone", "desktop"])
def test_hexagons_are_drawn_and_picked(visit, server, device):
    board, far = server.create(b"x = 0, y = 0, rule = HexLife\n!"), 10**15
    person = visit(f"{board['url']}#view={far - 6},{far - 6},12,12", **device)
    person.until(lambda: person.app("app.camera.lattice.skew"))
    middle = person.place((far, far))
    ring = [(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)]
    width = math.dist(middle, person.place((far + 1, far)))
    for sixth, (dx, dy) in enumerate(ring):
        way = math.cos(sixth * math.pi / 3), math.sin(sixth * math.pi / 3)
        expected = [at + width * part for at, part in zip(middle, way, strict=True)]
        assert person.place((far + dx, far + dy)) == pytest.approx(expected, abs=0.5)
    person.page.mouse.click(middle[0], middle[1] - 0.52 * width)  # its tip, beyond any square's top
    person.until(lambda: server.cells(board) == {(far, far)})
    person.settle()
    # Around the cell, every pixel that is lit is one that would pick it, and nearly all those are.
    lit, picking, both = person.app(f"""(() => {{
      const {{camera, stage}} = app, side = 2 * camera.cellSize, counts = [0, 0, 0];
      const [left, top] = camera.pointOf({{x: {far}n, y: {far}n}}).map(at => (at - side / 4) | 0);
      stage.draw();
      const {{data}} = stage.context.getImageData(left, top, side, side);
      for (let at = 0; at < side * side; at++) {{
        const cell = camera.cellAt(left + at % side + 0.5, top + (at / side | 0) + 0.5);
        const [isLit, picks] = [data[4 * at] > 128, cell.x === {far}n && cell.y === {far}n];
        [isLit, picks, isLit && picks].forEach((is, which) => counts[which] += is);
      }}
      return counts;
    }})()""")
    assert lit == both > 0.85 * picking


@pytest.mark.parametrize(("grid", "moved"), [long("", 50), (":T40,40", 10)])
def test_the_view_follows_a_spaceship_until_told_to_stop(visit, server, grid, moved):
    board = server.create(f"#CXRLE Pos=0,0\nx=3,y=3,rule=Life{grid}\nbo$2bo$3o!".encode())
    person = visit(board["watch_url"])
    person.press("More", "Follow a spaceship")
    person.expect_text("chasing", "c/4 diagonal")
    before = person.app(MIDDLE)
    server.command(board, "goto", generation=200)
    person.expect_counter("generation", 200)
    assert person.app(MIDDLE) == pytest.approx([at + moved for at in before])
    person.expect_lit(server.cells(board), around=(moved, moved), reach=4)
    person.press("Stop")
    server.command(board, "goto", generation=204)
    person.expect_counter("generation", 204)
    assert person.app(MIDDLE) == pytest.approx([at + moved for at in before])


def test_a_tapped_spaceship_is_followed_until_it_is_gone(visit, server):
    board = server.create(b"bo17b2o$2bo16b2o$3o!")
    person = visit(board["url"])
    person.press("More", "Follow a spaceship")
    person.expect_text("chasing", "Tap a spaceship")
    person.page.wait_for_timeout(450)
    person.click((19, 0))
    person.expect_text("toast", "does not travel")
    person.click((1, 2))
    person.expect_text("chasing", "c/4 diagonal")
    server.command(board, "erase", area=[0, 0, 3, 3])
    person.expect_text("toast", "is gone")
    expect(person.page.locator("#chasing")).to_be_hidden()


def test_waypoints_move_everyones_view_and_pause_stop_and_loop_the_board(visit, server):
    script = 'THEME 6 ZOOM 8 PAUSE 0.4 "Ready" T 8 X 20 ZOOM 16 GPS 60 PAUSE 0.6 Y 10 THEME Golly'
    board = server.create(f"#C [[ {script} T 12 X 0 LINEAR X STOP 10 LOOP 12 ]]\n3o!".encode())
    person, watcher = visit(board["url"]), visit(board["watch_url"])
    for one in (person, watcher):
        one.until(lambda one=one: one.app("app.viewport.steering.get().by") == "script")
    assert person.colours([(0, 0), (0, 3)]) == [[0, 0, 0], [255, 255, 255]]
    person.app("""app.session.frame.onChange(({generation}) =>
      (window.seen ??= {})[generation] ??= performance.now())""")
    person.press("Play")
    person.expect_text("toast", "Ready")
    for one in (person, watcher):
        one.expect_counter("generation", 10)
        assert [*one.app(MIDDLE), one.app("app.camera.position.scale")] == [11, 10, 16]
        one.until(lambda one=one: one.colours([(11, 10)]) == [[48, 48, 48]])
    person.until(lambda: not person.app("app.session.expected.playing"))
    assert person.app("(seen[9] ?? seen[10]) - seen[8]") > 300  # in place of a generation's 17
    person.press("Play")
    person.until(lambda: person.app("app.session.frame.get().generation < 10n"))
