"""The server's words in two made-up languages, which borrow German's and Arabic's grammar."""

import urllib.error
import urllib.request
from urllib.parse import unquote

import pytest
from babel.messages import Catalog

from tests.support.languages import server_speaking
from tests.support.viewer import Viewer

TOO_LONG = (
    "the text may have at most {count} character",
    "the text may have at most {count} characters",
)
WORDS = {
    "de": {
        "there is nothing to undo": "nix",
        "there is no board at this link": "kein Brett",
        "there is nothing at this address": "nirgends",
        "line {line}: {problem}": "{problem} (Z {line})",
        "its {format} cannot be read: {problem}": "{format}: {problem}",
        "{symbol} is not a cell": "{symbol} ist keine",
        "this run starts at generation {generation}": "ab {generation}",
        "the cell {place} is outside the board": "{place} fehlt",
        "{problem}: x is {left} to {right} and y is {top} to {bottom}": "{problem}: {left}",
        "Guest {number}": "Gast {number}",
        "The RLE has no closing !, so its end may have been cut off.": "Ohne Ende.",
        "bad command: {problem}": "{problem}",
        TOO_LONG: ["ein Zeichen", "{count} Zeichen"],
        ("A state", "wire"): "Draht",
    },
    "ar": {
        "there is nothing to undo": "لا",
        "there is no board at this link": "لا" * 40,
        "{symbol} is not a cell": "ليس {symbol}",
        "line {line}: {problem}": "سطر {line}: {problem}",
        "Guest {number}": "ضيف {number}",
        "CSV holds only the cells, so the file will open as {life}, not {rule}.": "100% فقط",
    },
}
GERMAN, ARABIC = {"Accept-Language": "de-AT, en;q=0.5"}, {"Accept-Language": "ar"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    catalogues = [Catalog(tag) for tag in WORDS]
    for catalogue, words in zip(catalogues, WORDS.values(), strict=True):
        for english, translation in words.items():
            context, english = english if english[0] == "A state" else (None, english)
            catalogue.add(english, translation, context=context)
    with server_speaking(tmp_path_factory.mktemp("locales"), *catalogues) as server:
        yield server


def headers_of(site, path, headers):
    try:
        response = urllib.request.urlopen(urllib.request.Request(site.url + path, None, headers))
    except urllib.error.HTTPError as refusal:
        response = refusal
    with response:
        return response.headers


@pytest.mark.parametrize(
    ("headers", "error"),
    [
        ({}, "line 1202: '?' is not a cell"),
        ({"Accept-Language": "fr"}, "line 1202: '?' is not a cell"),
        (GERMAN, "'?' ist keine (Z 1202)"),
        (ARABIC, "سطر \u20681202\u2069: ليس \u2068'?'\u2069"),
        (ARABIC | {"Cookie": "language=de"}, "'?' ist keine (Z 1202)"),
        (GERMAN | {"Cookie": "language=en"}, "line 1202: '?' is not a cell"),
        (GERMAN | {"Cookie": "language=../ar"}, "'?' ist keine (Z 1202)"),
    ],
)
def test_a_refusal_follows_the_choice_and_then_the_browser(site, headers, error):
    pattern = b"#C\n" * 1200 + b"x = 3, y = 1\no?o!"
    answer = site.request("/api/sessions", pattern, headers=headers)
    assert answer == (400, {"error": error, "code": "bad_request"})


def test_numbers_follow_the_language_but_coordinates_do_not(site):
    session = site.create(b"#CXRLE Pos=0,0 Gen=1234567\nx = 3, y = 1, rule = B3/S23:T4000,8\n3o!")

    def refusal(**command):
        path = f"/api/sessions/{session['id']}/commands"
        return site.request(path, command, headers=GERMAN)[1]["error"]

    assert refusal(type="goto", generation=5) == "ab 1.234.567"
    assert refusal(type="set", cells=[[7000, -5000]]) == "(7000, -5000) fehlt: -2000"
    assert refusal(type="title", title="x" * 5000) == "100 Zeichen - at `$.title`"


def test_notices_and_pages_are_translated_and_say_so(site):
    _, state = site.request("/api/sessions", b"x = 3, y = 1, rule = B36/S23\n3o", headers=GERMAN)
    assert state["notices"] == ["Ohne Ende."]
    saved = headers_of(site, f"/api/sessions/{state['id']}/pattern.csv", ARABIC)
    assert unquote(saved["Lifecast-Notice"]) == "100% فقط"
    assert "RLE: &#39;?&#39; ist keine" in site.request("/?rle=o%3Fo!", headers=GERMAN)[1].decode()
    assert site.request("/api/nowhere", headers=GERMAN)[1]["error"] == "nirgends"
    for path in ("/api/nowhere", "/join"):
        headers = headers_of(site, path, GERMAN)
        assert headers["Content-Language"] == "de"
        assert {"Accept-Language", "Cookie"} <= set(headers["Vary"].split(", "))
    wordless = headers_of(site, f"/api/sessions/{state['id']}", GERMAN)
    assert (wordless["Content-Language"], wordless["Vary"]) == (None, None)


def test_each_viewer_of_a_board_reads_their_own_language(site):
    session = site.create()
    with (
        Viewer(site, session["id"], headers=GERMAN) as german,
        Viewer(site, session["id"], headers=ARABIC) as arabic,
        Viewer(site, session["id"]) as english,
    ):
        for viewer, nothing, guest in [
            (german, "nix", "Gast 1"),
            (arabic, "لا", "ضيف \u20681\u2069"),
            (english, "there is nothing to undo", "Guest 1"),
        ]:
            answer = viewer.ask("undo", loads=False)
            assert (answer["error"], answer["code"]) == (nothing, "nothing_to_undo")
            assert (
                viewer.until(lambda one=viewer: one.latest("people"))["people"][0]["name"] == guest
            )
        site.command(session, "rule", rule="WireWorld")
        for viewer, wire in [(german, "Draht"), (english, "wire")]:
            assert (
                viewer.until(lambda one=viewer: one.latest("status").get("palette"))[3][0] == wire
            )


def test_a_socket_is_closed_in_the_viewers_language(site):
    for headers, reason in [(GERMAN, "kein Brett"), (ARABIC, "لا" * 30 + "…")]:
        with Viewer(site, "nowhere", headers=headers) as viewer:
            assert viewer.closing() == (4404, reason)
