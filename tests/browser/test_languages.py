"""A made-up language that runs from right to left shows which words cannot be translated."""

import re

import pytest
from playwright.sync_api import expect

from app.languages import language_for, languages, spoken
from tests.browser.screens import panels_of
from tests.support.classes import Teacher, write_lesson
from tests.support.languages import ARABIC, made_up, made_up_catalogue, messages, server_speaking
from tests.support.server import ROOT
from tests.support.thinning import long

# It borrows Egyptian Arabic's direction, digits and six plural forms.
LOCALE = "ar-EG"
HEAVIEST = "ar"
# Names of patterns, rules and people, and what a user wrote.
NOT_OURS = """script, style, noscript, #shelf, #gallery, #apgcode, #library-filters option,
    #identity-name, #identity-links, #census, #soups-symmetry option, #soups-rule, #people bdi,
    #notes p, #return-address, #return-code, #viewed, #join-address, #code, #formula, #pasted,
    #embed-code, #program-text, #languages [lang]"""
NAMES = re.compile(
    r"\b(Lifecast|RLE|CSV|PNG|Life 1\.06|Ana|My class|Unit 1|[A-Z\d]{4} [A-Z\d]{4})\b"
)
_WORDS = """(notOurs) => {
    const templates = [...document.querySelectorAll("template")].map((one) => one.content);
    const parts = [document.body, ...templates].flatMap((one) => [...one.querySelectorAll("*")]);
    const spoken = ["aria-label", "aria-valuetext", "placeholder", "alt", "label"];
    const texts = parts.filter((part) => !part.closest(notOurs)).flatMap((part) => [
        ...[...part.childNodes].filter((node) => node instanceof Text).map((node) => node.data),
        ...spoken.map((name) => part.getAttribute(name) ?? ""),
    ]);
    return [...new Set(texts)];
}"""


_BYTES_UP_FRONT = """() => {
    const named = [...document.querySelectorAll("link, script")].map((one) => one.href ?? one.src);
    return performance.getEntries()
        .filter(({name, entryType}) => entryType === "navigation" || named.includes(name))
        .reduce((sum, entry) => sum + entry.transferSize, 0);
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    # Each plural form ends with its number, so that the test can tell which was chosen.
    catalogue = made_up_catalogue("ar_EG", ARABIC, plural="{text}#{form}")
    with server_speaking(tmp_path_factory.mktemp("locales"), catalogue) as server:
        yield server


def check_translated(page):
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    words = (NAMES.sub("", text) for text in page.evaluate(_WORDS, NOT_OURS))
    assert {text.strip() for text in words if re.search("[A-Za-z]{2}", text)} == set(), page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def left_of(page, selector):
    return page.locator(selector).first.bounding_box()["x"]


def test_every_screen_is_translated_and_mirrored_but_the_board_is_not(visit, site):
    session = site.create(b"2o$2o!")
    person = visit(session["url"], locale=LOCALE)
    page = person.page
    assert left_of(page, "#counters") > 500
    assert left_of(page, "#bar [data-action=play]") > left_of(page, "#bar [data-action=menu]")
    assert person.place((1, 0))[0] > person.place((0, 0))[0]
    person.expect_lit({(0, 0), (1, 0), (0, 1), (1, 1)})
    person.expect_counter("population", "٤")
    for panel in panels_of(person):
        person.app(f"await app.commands.run('{panel}')")
        assert left_of(page, f"#{panel}-panel [data-close]") < 500
        check_translated(page)
    person.keys("Escape", "a", ".")
    expect(page.locator("#build-panel")).to_be_visible()
    check_translated(page)

    for path, awaited in [("learn", "#tour-count"), ("?pattern=turing-machine", "#turing-state")]:
        page.goto(f"{site.url}/{path}")
        page.locator(f"{awaited}:not(:empty)").wait_for()
        check_translated(page)
    for path in ("join", "s/nowhere", "lessons", "puzzles"):
        page.goto(f"{site.url}/{path}")
        check_translated(page)

    for path, awaited in [
        (f"lessons/{write_lesson(site, {})['id']}", "#step-heading"),
        ("puzzles/blink", "#task-result"),
    ]:
        page.goto(f"{site.url}/{path}")
        page.locator(f"{awaited}:not(:empty)").wait_for()
        check_translated(page)

    teacher = Teacher(site)
    teacher.hand_out(step=2)
    pupil = visit(teacher.join("Ana")["url"], locale=LOCALE).page
    expect(pupil.locator("#task")).to_be_visible()
    check_translated(pupil)
    page.goto(teacher.made["url"])
    expect(page.locator("#tally")).to_contain_text("#1")  # the form for one, of six
    check_translated(page)
    assert left_of(page, "#wall h1") > left_of(page, "#actions")

    for accepted, tag in {"fr, ar-MA;q=0.5": LOCALE, "en-GB, ar-EG;q=0.9": "en", "": "en"}.items():
        _, html = site.request("/join", headers={"Accept-Language": accepted})
        assert f'<html lang="{tag}"' in html.decode()


def choose_language(page, name):
    with page.expect_navigation():
        page.locator("#languages button", has_text=name).click()


def test_choosing_a_language_loses_nothing(visit, site):
    person = visit(f"{site.url}/?rle=3o!")
    page = person.page
    person.keys("Space", "a")
    person.expect_counter("generation", 1)
    person.open("More", "Language")
    choose_language(page, "العربية")
    expect(page.locator("html")).to_have_attribute("lang", LOCALE)
    person.expect_counter("generation", "\N{ARABIC-INDIC DIGIT ONE}")
    expect(page.locator("#selection-bar")).to_be_visible()

    page.goto(f"{site.url}/join")
    page.locator("#name").fill("Ana")
    page.locator("#language-footer summary").click()
    expect(page.locator("#languages [aria-pressed=true]")).to_contain_text("العربية")
    choose_language(page, made_up("My browser's language", ARABIC))
    expect(page.get_by_label("Your name")).to_have_value("Ana")
    for path in ("lessons", "lessons/computing", "puzzles", "patterns", "patterns/glider"):
        assert b'id="languages"' in site.request(f"/{path}")[1]


def test_numbers_are_read_as_the_region_writes_them(visit, server):
    session = server.create(b"3o!")
    person = visit(session["url"], locale="en-DE")
    person.open("More", "Rule and board size")
    person.page.get_by_text("Board size and neighbour counts").click()
    person.page.get_by_label("Torus").check()
    width = person.page.get_by_label("Width", exact=True)
    width.fill("1,000")
    assert "from 0 to 16.384" in width.evaluate("(field) => field.validationMessage")
    width.fill("1.000")
    person.page.get_by_label("Height").fill("\N{FULLWIDTH DIGIT SIX}4")
    person.press("Apply")
    person.until(lambda: server.state(session)["rule"] == "B3/S23:T1000,64")


@pytest.mark.parametrize(
    ("accepted", "written"),
    [("en", "1,234.5"), ("en, en-DE", "1.234,5"), ("xx-FR, en-XX", "1,234.5")],
)
def test_the_server_writes_numbers_as_the_region_does(accepted, written):
    language = language_for((tag, 1) for tag in accepted.split(", "))
    assert language.t("{number}", number=1234.5) == written


@pytest.mark.parametrize(
    ("tag", "two", "million"),
    [
        ("fr", "2 cellules", "1\u202f000\u202f000 de cellules"),
        ("es", "2 células", "1.000.000 de células"),
    ],
)
def test_a_million_has_a_plural_form_of_its_own(tag, two, million):
    language, cells = spoken(tag), ("{count} cell", "{count} cells")
    assert [language.tn(*cells, count) for count in (2, 10**6)] == [two, million]
    for_scripts = language.entry(cells[0])
    assert for_scripts["other"].format(count=2) == two
    assert for_scripts["many"].format(count=language.t("{n}", n=10**6)) == million


def test_the_enter_that_ends_a_composition_does_nothing_else(visit, server):
    person = visit(server.create(b"3o!")["url"])
    person.keys("Control+k", *"timeline")
    field = person.page.get_by_label("Search commands")
    for sign in ({"isComposing": True}, {"keyCode": 229}):
        field.dispatch_event("keydown", {"key": "Enter", **sign})
        assert field.is_visible()
    field.dispatch_event("keydown", {"key": "Enter"})
    expect(field).to_be_hidden()


@pytest.mark.parametrize("locale", [tag if tag == HEAVIEST else long(tag) for tag in languages()])
def test_the_first_cells_come_within_their_bytes(visit, server, locale):
    person = visit(server.url, locale=locale)
    expect(person.page.locator("html")).to_have_attribute("lang", locale)
    assert 100_000 < person.page.evaluate(_BYTES_UP_FRONT) < 145_000


def test_no_sentence_in_a_script_escapes_the_catalogue():
    """Screens do not show every message. Any string that begins like a sentence must be one."""
    known = {text for one in messages() for text in (one.id if one.pluralizable else [one.id])}
    known |= {one.context for one in messages()}
    for path in (ROOT / "app/static/js").rglob("*.js"):
        code = re.sub(r"(?s)/\*.*?\*/|(?<!:)//[^\n]*", "", path.read_text("utf-8"))
        sentences = re.findall(r'["`]([A-Z][a-z]* [a-z][^"`\n]*)["`]', code)
        called = re.findall(r'\btn?\(\s*"([^"]*)"', code)
        assert {*sentences, *called} - known == set(), path


def test_no_style_takes_sides():
    for path in (ROOT / "app/static").rglob("*.css"):
        assert not re.findall(r"\b(?:left|right)[:;]", path.read_text("utf-8")), path
