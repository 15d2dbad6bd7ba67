"""What every screen must be: sound to axe, no wider than its window, and usable by keyboard."""

from playwright.sync_api import expect

from tests.support.labels import label_on
from tests.support.programs import missing
from tests.support.server import ROOT

AXE = ROOT / "node_modules/axe-core/axe.min.js"

# What shows that a panel has heard from the server.
_FILLED = {
    "library": "#shelf .tile",
    "world": "#gallery .tile",
    "identify": "#apgcode:not(:empty)",
    "share": "#share-copy:enabled",
}
_VIOLATIONS = """async () => {
    const {violations} = await axe.run({iframes: false, resultTypes: ["violations"]});
    return violations.map(({id, nodes}) => [id, nodes.map((node) => node.target)]);
}"""
_TOO_WIDE = """() => [document.documentElement, ...document.querySelectorAll(".sheet, .card")]
    .filter((part) => part.scrollWidth > part.clientWidth)
    .map((part) => part.outerHTML.slice(0, 80))"""
# Of a long list, Tab need only get to the first few.
_LIST_CONTROLS = """() => {
    const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
    const all = scope.querySelectorAll("a[href], button, input, select, textarea, summary, #board");
    const isLeftOut = (one) =>
        one.matches(":disabled, [type=radio]:not(:checked)");
    window.unreached = new Set([...all].filter((one) =>
        !isLeftOut(one) && one.checkVisibility({visibilityProperty: true})
        && !one.closest(".tiles > :nth-child(n + 3)")));
    window.offers = document.querySelectorAll("#notes-offer, #toast button");
    window.unmarked = [];
    if (!window.isListening) addEventListener("keyup", () => {
        const focus = document.activeElement;
        const isRinged = (one) => one && getComputedStyle(one).outlineStyle !== "none";
        if (unreached.delete(focus) && ![focus, focus.closest("label, #graph")].some(isRinged))
            unmarked.push(focus);
    });
    window.isListening = true;
    return all.length;
}"""
# An offer may run out before Tab gets to it.
_PROGRESS = """() => {
    for (const offer of offers) if (!offer.checkVisibility()) unreached.delete(offer);
    return [unreached.size, Boolean(document.activeElement.closest(".tiles > :nth-child(3)"))];
}"""
_MISSED = "[[...unreached], unmarked].map((list) => list.map((one) => one.outerHTML.slice(0, 80)))"


def panels_of(person):
    """Each panel that the table of commands puts in the bar or in More, and the buttons to it."""
    table = person.app("JSON.parse(JSON.stringify(app.commands.table))")
    return {
        command["opens"]: ["More"] * ("last" not in command["places"]) + [command["name"]]
        for command in table.values()
        if "opens" in command and "places" in command
    }


def check_accessible(page, name):
    assert AXE.is_file() or missing("axe-core (npm install)")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    assert (violations := page.evaluate(_VIOLATIONS)) == [], (name, violations)
    assert (too_wide := page.evaluate(_TOO_WIDE)) == [], (name, too_wide)


def check_tab_order(page, name):
    """Tab gets to every control, and each shows that it has the focus."""
    most = 2 * page.evaluate(_LIST_CONTROLS) + 5
    key = "Tab"
    for _ in range(most):
        left, is_deep_in_list = page.evaluate(_PROGRESS)
        if not left:
            break
        key = "Shift+Tab" if is_deep_in_list else key
        page.keyboard.press(key)
    assert (missed := page.evaluate(_MISSED)) == [[], []], (name, missed)


def check_screen(page, name):
    check_accessible(page, name)
    check_tab_order(page, name)


def press_by_keyboard(page, name):
    """Gives the button, in the topmost dialog if one is open."""
    dialogs = page.locator("dialog[open]")
    within = page.locator(f"#{dialogs.last.get_attribute('id')}") if dialogs.count() else page
    button = within.get_by_role("button", name=label_on(page, name, exact=True), exact=True).first
    button.press("Enter")
    return button


def check_panel(page, panel, *buttons):
    """Opens it by those buttons. Escape must close it, and give the focus back to the first."""
    opener, *_ = [press_by_keyboard(page, name) for name in buttons]
    shown = page.locator(f"#{panel}-panel")
    page.wait_for_function(
        "(panel) => panel.contains(document.activeElement)", arg=shown.element_handle()
    )
    page.locator(_FILLED.get(panel, f"#{panel}-panel")).first.wait_for()
    check_screen(page, panel)
    shown.locator("[data-close]").first.press("Escape")
    expect(shown).to_be_hidden()
    expect(opener).to_be_focused()
