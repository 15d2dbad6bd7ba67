"""A seeded walk over the table of commands, with gestures, double presses, a second person, and a
network that lags, stalls and breaks. The page's promises must hold all the way."""

import random

import pytest

from tests.support.page import PHONE
from tests.support.thinning import long

SCREEN = {"width": 390, "height": 720}
RULE = "B3/S23:T25,25"
LEAVING = {"fork", "forkToEdit", "startClass"}
# These change what is on the board or in the hand, so the walk takes them more often.
FREQUENT = ["play", "step", "undo", "redo", "draw", "select", "selectAll", "cut", "paste", "place"]
SHOWN_TEXT = """() => [location.href, document.body.innerText,
    ...[...document.querySelectorAll("input, textarea, img, a")]
        .filter((part) => part.checkVisibility())
        .map((part) => part.value || part.src || part.href)].join(" ")"""


class Walk:
    def __init__(self, person, friend, network, chance):
        self.person, self.friend, self.network, self.chance = person, friend, network, chance
        self.page = person.page
        table = person.app("JSON.parse(JSON.stringify(app.commands.table))")
        self.table = {id: one for id, one in table.items() if not ("link" in one or id in LEAVING)}

    def step(self):
        moves = [self.command] * 6 + [self.drag, self.touch, self.meddle, self.trouble]
        self.chance.choice(moves)()

    def command(self):
        """By its button, by its key, or else as More would."""
        chance = self.chance
        id = chance.choice(FREQUENT if chance.random() < 0.3 else list(self.table))
        presses = chance.choice([1, 1, 2])
        buttons = self.page.locator(f"#dock [data-action={id}]:visible")
        if buttons.count() and (box := buttons.last.bounding_box()):
            self.page.mouse.click(box["x"] + 20, box["y"] + 20, click_count=presses)
        elif keys := self.table[id].get("keys"):
            key = keys[0].replace("Ctrl", "Control").replace(" ", "+")
            self.person.keys(*[key[:-1] + key[-1].lower()] * presses)
        else:
            self.person.app(f"void Array({presses}).fill().map(() => app.commands.run('{id}'))")

    def spot(self):
        return self.chance.randrange(30, 360), self.chance.randrange(120, 340)

    def drag(self):
        mouse, button = self.page.mouse, self.chance.choice(["left", "left", "right"])
        mouse.move(*self.spot())
        mouse.down(button=button)
        mouse.move(*self.spot(), steps=2)
        if self.chance.random() < 0.3:
            self.page.keyboard.press(self.chance.choice(["Escape", "z", "[", "s", "Space"]))
        mouse.up(button=button)

    def touch(self):
        first, later = self.spot(), [self.spot() for _ in range(self.chance.choice([1, 1, 2]))]
        ending = self.chance.choice(["touchEnd", "touchEnd", "touchCancel"])
        self.person.touch([first], [first, *later[1:]], later, ending=ending)

    def meddle(self):
        if id := self.chance.choice(["play", "undo", "clear", "gather", "back", None, None]):
            self.friend.app(f"app.commands.run('{id}')")
        else:
            self.friend.drag((x := self.chance.randrange(-5, 5), 0), (x, 2))

    def trouble(self):
        network = self.network
        network.delay = self.chance.choice([0, 0.01, 0.05])
        self.chance.choice([network.cut, network.silence, network.stall, *[network.mend] * 3])()


def check_along_the_way(person, session):
    page = person.page
    if page.locator("#projector").is_visible():
        assert session["id"] not in page.evaluate(SHOWN_TEXT)
    assert person.share_of_board() >= 0.5, page.inner_text("#dock")
    if page.locator("dialog[open]").count():
        page.keyboard.press("Escape")


def check_at_rest(person, friend, server, session):
    """Everything has been answered, and both pages say just what the server does."""
    for one in (person, friend):
        one.until(lambda one=one: one.app("app.session.socket.state.get().name") == "open")
        one.settle()
        one.keys(*["Escape"] * 5, "d")
        one.settle()
    state = server.command(session, "pause")
    for one in (person, friend):
        for name in ("generation", "population"):
            one.expect_counter(name, state[name])
    if state["rule"] != RULE:  # a press fell on a panel that came late, and only this grid is seen
        server.command(session, "rule", rule=RULE, crop=True)
    for one in (person, friend):
        one.expect_text("people-count", "2 here")
        one.expect_text("play-label", "Play")
        one.keys("f")
        one.expect_lit(server.cells(session), reach=12)
        assert one.app("[app.tools.pen.ink.strokes.size, app.tools.held]") == [0, None]
        assert one.page.inner_text("#connection") == ""


@pytest.mark.parametrize(("seed", "rounds"), [(0, 1), *(long(seed, 3) for seed in range(12))])
def test_the_promises_hold_whatever_is_pressed(visit, server, network, seed, rounds):
    session = server.create(f"x = 3, y = 3, rule = {RULE}\nb2o$2o$bo!".encode())
    clipboard = {"permissions": ["clipboard-read", "clipboard-write"]}
    phone = PHONE | clipboard | {"viewport": SCREEN, "device_scale_factor": 1}
    person, friend = visit(network.url_of(session), **phone), visit(session["url"])
    walk = Walk(person, friend, network, random.Random(seed))
    for _ in range(rounds):
        for _ in range(40):
            walk.step()
            check_along_the_way(person, session)
        network.delay = 0
        network.mend()
        check_at_rest(person, friend, server, session)
