"""The deeper answers of "What is this?"."""

from playwright.sync_api import expect

from tests.support.page import PLAIN_PHONE


def asking(visit, server, classic, **options):
    session = server.create()
    server.command(session, "load", library=classic)
    person = visit(session["url"], **options)
    person.open("More", "What is this?")
    return person, session


def test_a_rake_says_what_it_makes_and_links_to_its_article(visit, server):
    person, _ = asking(visit, server, "space-rake", **PLAIN_PHONE)
    person.expect_text("verdict", "A rake of period 20, moving at c/2 orthogonal.")
    person.expect_text("emits", "1 glider, flying north-east")
    link = person.page.get_by_role("link", name="LifeWiki")
    expect(link).to_have_attribute("href", "https://conwaylife.com/wiki/Space_rake")


def test_an_oscillators_map_shows_one_period_alone_and_goes_when_the_board_changes(visit, server):
    person, session = asking(visit, server, "pulsar")
    expect(person.page.locator("#identity-figures dd")).to_have_text(["42.7", "0.73", "0.73"])
    layers = person.page.get_by_role("img", name="Each cell's period").locator("path")
    assert [path.get_attribute("d").count("M") for path in layers.all()] == [64, 24]
    person.button("Period 3 64 cells").focus()
    person.keys("Tab", "Enter")
    expect(person.button("Still 24 cells")).to_have_attribute("aria-pressed", "true")
    expect(layers).to_have_class(["faint", ""])
    server.command(session, "clear")
    person.expect_text("verdict", "has changed")
    expect(person.page.locator("#identity-figures")).to_be_hidden()
    expect(person.page.get_by_role("link", name="Catagolue")).to_be_hidden()


def asking_about(visit, server, rle):
    person = visit(server.create(rle.encode())["url"], **PLAIN_PHONE)
    person.open("More", "What is this?")
    return person


def test_an_eater_says_what_it_takes_and_how_often(visit, server):
    person = asking_about(visit, server, "bo$2bo$3o2$4b2o$4bobo$6bo$6b2o!")
    person.expect_text("verdict", "An eater: it swallows the glider")
    expect(person.page.locator("#identity-figures dd")).to_have_text(
        ["4 generations", "14 generations"]
    )


def test_the_finer_points_wait_until_they_are_asked_for(visit, server):
    person = asking_about(visit, server, "2ob2o$2ob2o!")
    person.expect_text("census", "2 block")
    expect(person.page.locator("#finer-points")).to_be_hidden()
    person.page.locator("#identity-details summary").click()
    expect(person.page.locator("#finer-points")).to_be_visible()
    person.expect_text("finer-points", "Pseudo")
    person.expect_text("finer-points", "B/S3 to B35678/S012345678")
    expect(person.page.locator("#appearance")).to_be_hidden()


def test_going_to_where_an_object_first_appears(visit, server):
    person = asking_about(visit, server, "b2o$2o$bo!")
    person.page.locator("#identity-details summary").click()
    for name, words in [("no-such-thing", "library has no"), ("glider", "at generation 69.")]:
        person.page.get_by_label("When does an object first appear?").fill(name)
        person.keys("Enter")
        person.expect_text("appearance-words", words)
    person.press("Show it")
    person.expect_counter("generation", 69)


def test_a_pasted_catagolue_address_opens_with_no_request_to_it(visit, server):
    person, requests = visit(server.url), []
    person.page.on("request", lambda request: requests.append(request.url))
    person.open("More", "Open or paste")
    person.page.locator("#pasted").fill("https://catagolue.hatsya.com/object/xq4_6frc/b3s23")
    person.press("Open")
    person.expect_counter("population", 12)
    assert all(url.startswith(server.url) for url in requests)


def test_a_pattern_of_the_library_links_to_its_page(visit, server):
    person, _ = asking(visit, server, "pulsar")
    link = person.page.get_by_role("link", name="Its page")
    expect(link).to_have_attribute("href", "/patterns/pulsar")
