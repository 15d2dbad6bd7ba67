import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

from playwright.sync_api import expect

from tests.support.forking import ForkedServer
from tests.support.page import PLAIN_PHONE
from tests.support.reference import GLIDER
from tests.support.services import certificate, nginx

MARKUP = "<img src=x onerror=a()>"


def test_simultaneous_strokes_converge_and_a_watcher_changes_nothing(visit, server):
    session = server.create()
    first, second, watcher = (
        visit(session["url"]),
        visit(session["url"]),
        visit(session["watch_url"]),
    )
    row, column = {(x, 0) for x in range(-6, 7)}, {(0, y) for y in range(-6, 7)}
    expect(first.page.locator("#people-count")).to_have_text("3 here")
    first.drag((-6, 0), (6, 0), release=False)
    second.drag((0, -6), (0, 6), release=False)
    [background] = watcher.colours([(5, -5)])
    watcher.until(lambda: background not in watcher.colours([(-3, 0), (0, -3)]))
    assert server.cells(session) == set(), "those were strokes in progress"
    first.page.mouse.up()
    second.page.mouse.up()
    watcher.drag((3, 3), (3, 3))
    assert watcher.app("(await app.session.send({type: 'clear'})).status") == 403
    expect(watcher.button("Clear")).to_be_hidden()
    for person in (first, second, watcher):
        person.expect_lit(row | column)
    everywhere = sorted(row | column)
    assert first.colours(everywhere) == second.colours(everywhere) == watcher.colours(everywhere)


def test_markup_in_a_name_a_title_or_a_comment_stays_text(visit, server):
    session = server.create(f"#C {MARKUP}\nbo$2bo$3o!".encode())
    server.command(session, "title", title=MARKUP)
    prankster, other = visit(session["url"]), visit(session["url"])
    other.open("More", "Notes and labels")
    expect(other.page.locator("#notes")).to_have_text(MARKUP)
    expect(other.page.locator("#title")).to_have_text(MARKUP)
    other.press("Close")
    prankster.open("More", "People")
    prankster.page.get_by_label("Your name").fill(MARKUP)
    prankster.press("Close", "Clear")
    expect(other.page.locator("#toast")).to_contain_text(f"{MARKUP} cleared the board")
    other.page.locator("#toast").get_by_role("button", name="Undo").click()
    prankster.expect_counter("population", 5)
    other.open("2 here")
    expect(other.page.locator("#people")).to_contain_text(MARKUP)
    assert other.page.locator("img[src=x]").count() == 0


def test_share_offers_both_links_and_says_when_they_are_local(visit, server):
    person = visit(server.url)
    person.open("Share")
    link = person.page.get_by_label("Link", exact=True)
    expect(link).to_have_value(f"{server.url}/s/{person.session['id']}")
    expect(person.page.locator("#share-local")).to_contain_text("--host 0.0.0.0")
    person.page.get_by_label("Can watch").check()
    person.page.get_by_label("Open at my current view").check()
    assert link.input_value().startswith(server.state(person.session)["watch_url"] + "#view=")
    person.until(lambda: person.page.evaluate("document.getElementById('share-code').naturalWidth"))


def test_a_teacher_presents_and_a_class_follows_and_takes_copies(visit, server):
    session = server.create(b"bo$2bo$3o!")
    teacher = visit(session["url"])
    teacher.open("Share")
    teacher.press("Present to a room")
    teacher.page.wait_for_url(session["watch_url"])
    teacher.page.reload()
    teacher.wait_for_board()
    expect(teacher.page.get_by_alt_text("QR code of the watch link")).to_be_visible()
    pupil = visit(teacher.page.url, **PLAIN_PHONE)
    expect(pupil.page.locator("#following")).to_be_visible()
    for _ in range(30):
        teacher.page.keyboard.press("ArrowRight")
    teacher.click((70, 1))
    pupil.expect_lit({(70, 1)}, around=(70, 1), reach=3)
    pupil.touch([(100, 300)], [(150, 300)])
    expect(pupil.page.locator("#following")).to_be_hidden()
    teacher.open("2 here")
    teacher.press("Bring everyone here")
    expect(pupil.page.locator("#following")).to_be_visible()
    pupil.press("Make a copy")
    pupil.press("Clear")
    pupil.expect_counter("population", 0)
    assert server.cells(session) == GLIDER | {(70, 1)}


def test_replacing_a_leaked_link_shuts_others_out_but_not_its_owner(visit, server):
    session = server.create()
    owner, intruder = visit(session["url"]), visit(session["url"])
    owner.open("Share")
    owner.press("Replace editing link")
    owner.page.locator("#confirm-yes").click()
    expect(intruder.page.locator("#connection")).to_contain_text("has been replaced")
    owner.until(lambda: owner.page.url != session["url"])
    owner.press("Close")
    owner.click((1, 1))
    owner.expect_counter("population", 1)


def test_another_site_can_embed_the_watch_view_and_nothing_else(browser, server, tmp_path):
    session = server.create(b"bo$2bo$3o!")
    frames = (
        f"<iframe src={session['watch_url']}/embed></iframe><iframe src={session['url']}></iframe>"
    )
    (tmp_path / "index.html").write_text(frames)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as blog, browser.new_page() as page:
        threading.Thread(target=blog.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{blog.server_port}/")
        embedded, refused = page.frames[1:]
        expect(embedded.locator("#population")).to_have_text("5")
        assert refused.locator("#board").count() == 0
        blog.shutdown()


def test_the_page_works_behind_tls_under_a_path_prefix(visit, tmp_path):
    public, key = certificate(tmp_path)

    def adapt(text):
        tls = f" ssl; ssl_certificate {public}; ssl_certificate_key {key};"
        text = re.sub(r"(listen \S+);", rf"\1{tls}", text).replace('Prefix ""', "Prefix /life")
        return text.replace("location / ", "location /life/ ").replace("~ ^/", "~ ^/life/")

    with (
        ForkedServer(tmp_path, LIFECAST_TRUSTED_PROXIES=1) as server,
        nginx(tmp_path, [server], adapt) as proxy,
    ):
        root = proxy.url.replace("http://127.0.0.1", "https://lifecast.test") + "/life/"
        person = visit(root, ignore_https_errors=True)
        person.press("Clear")
        person.page.wait_for_url(f"{root}s/*")
        person.click((0, 0))
        person.expect_counter("population", 1)
        original = person.page.url
        person.press("More", "Make a copy")
        person.until(lambda: person.page.url != original)
        assert person.page.url.startswith(f"{root}s/")
        person.expect_counter("population", 1)
        embed = visit(f"{root}embed?pattern=glider", ignore_https_errors=True)
        embed.page.goto(embed.page.get_by_role("link", name="Open").evaluate("link => link.href"))
        embed.wait_for_board()
        embed.open("Share")
        expect(embed.page.locator("#share-link")).to_have_value(f"{root}?pattern=glider")
