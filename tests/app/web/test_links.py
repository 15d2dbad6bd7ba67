"""Links that hold their pattern: reading them, refusing them and making them."""

import html
import re
from urllib.parse import quote, urlencode

import pytest

import lifecast
from app.protocol.limits import MAX_LINK
from app.web.links.reading import pattern_in, query_in
from tests.support.services import nginx
from tests.support.viewer import Viewer

RLE, CELLS = "bo$2bo$3o!", {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
SHIFTED = "B3/S23:T20+5,14"
MAP = "MAP" + "A+" * 43
RULE_FILE = (
    "@RULE Mine\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n"
)


def opened(site, query):
    with site.flask.app_context():
        return pattern_in(query_in(query.encode()))


def link_of(site, session):
    return site.request(f"/api/sessions/{session['id']}/link")


def test_links_open_however_they_are_written(site):
    rules = {
        f"rle={RLE}": "B3/S23",
        f"rle={quote(RLE)}&utm_source=chat": "B3/S23",
        f"rle={RLE}).": "B3/S23",
        f"rle=x%20=%203,%20y%20=%203,%20rule%20=%20B36/S23%20{RLE}": "B36/S23",
        f"rle=x+=+3,+y+=+3,+rule+=+B3/S23{RLE}": "B3/S23",
        f"rle=x=3,y=3,rule={SHIFTED}%0D%0A{RLE}": SHIFTED,
        f"rle=x=3,y=3,rule={SHIFTED}+{RLE}": SHIFTED,
        f"rle=x=3,y=3,rule=B3/S23%0A{RLE}&rule=HighLife": "B36/S23",
        f"rle={RLE}&rule={SHIFTED}": SHIFTED,
        f"rle={RLE}&rule=B3/S23:T20%205,14.": SHIFTED,
        f"rle={RLE}&amp;rule=B3/S23:K40,20*).": "B3/S23:K40,20*",
        f"rle={RLE}&rule=Day+and+Night": "B3678/S34678",
        f"rle={RLE}&rule={MAP}": str(lifecast.Pattern().with_rule(MAP).rule),
        "rule=B36/S23&pattern=glider).": "B36/S23",
        "pattern=xq4_153,": "B3/S23",
    }
    for query, rule in rules.items():
        pattern = opened(site, query)
        assert (str(pattern.rule), pattern.population) == (rule, 5), query
    assert opened(site, f"rle={RLE}&rule=B3/S23:P40,40").bounds == (-1, -1, 3, 3)
    assert opened(site, "rle=BCA!&rule=WireWorld").to_states().tolist() == [[2, 3, 1]]
    noted = f"#N Mine\n#C x = 1, y = 1, rule = a+b\nx = 3, y = 3\n{RLE}\n#C [[ ZOOM 4 ]]"
    pattern = opened(site, urlencode({"rle": noted}))
    assert pattern.comments == ("x = 1, y = 1, rule = a+b", "[[ ZOOM 4 ]]")


def test_a_page_has_its_patterns_name_and_only_an_embed_may_be_framed(site):
    titles = {
        "pattern=gosper-glider-gun": "Gosper glider gun",
        "pattern=rules/highlife": "HighLife",
        "pattern=xq4_153": "Glider",
        "pattern=xq4_153&rule=B36/S23": "xq4_153",
        f"rle=%23N+<b>%0A{RLE}": "&lt;b&gt;",
    }
    for query, title in titles.items():
        page, embed = (site.client.get(f"{path}?{query}") for path in ("/", "/embed"))
        assert f"<title>{title} · Lifecast" in page.text
        assert "X-Frame-Options" in page.headers and "X-Frame-Options" not in embed.headers
        assert "<b>" not in page.text + embed.text
    assert site.hub.database.total_size() == 0


def test_a_bad_link_says_what_is_wrong(site):
    problems = {
        "pattern=<i>nothing</i>x": (404, "no pattern '<i>nothing</i>x'"),
        "pattern=xs5_33": (400, "promises 5 cells but has 4"),
        "pattern=xq4_": (400, "not one whole apgcode"),
        "rle=hello": (400, "RLE cannot be read: 'h' is not a cell"),
        "rle=x=3,y=3%0Abo$": (400, "cut off"),
        "rle=bo$2bo$3o)": (400, "')' is not a cell"),
        "rle=bo$2bo$3o": (400, "cut off"),
        "rle=x=3,y=3%0Abo$2bo$2o": (400, "cut off"),
        "length=7&pattern=xq4_15": (400, "cut off"),
        "rle=": (400, "write each # as %23"),
        f"rle={RLE}&rule=<i>x": (400, "unsupported rule '<i>x'"),
        "pattern=pulsar&rule=B3/S23:T5,5": (400, "too large for the T5,5 grid"),
        f"pattern=glider&rle={RLE}": (400, "both"),
        "rule=B3/S23": (400, "names no pattern"),
        "rle=" + "o" * MAX_LINK: (400, "the limit is 8,000"),
    }
    for query, (status, reason) in problems.items():
        for path in ("/", "/embed"):
            response = site.client.get(f"{path}?{query}")
            assert response.status_code == status, query
            assert reason in html.unescape(response.text), query
            assert 'href="/"' in response.text and "<i>" not in response.text
    assert site.client.get("/embed").status_code == 400


def test_a_boards_link_names_its_pattern_only_while_that_is_exact(site):
    session = site.create()
    for name in ("gosper-glider-gun", "rules/highlife", "glider"):
        site.command(session, "load", library=name)
        assert link_of(site, session)[1]["url"] == f"http://localhost/?pattern={name}"
    site.command(session, "step", generations=4)
    link = link_of(site, session)[1]
    assert link["embed_url"].startswith("http://localhost/embed?rle=")
    assert link["generation"] == 4
    assert {*map(tuple, opened(site, link["query"]).to_points())} == site.cells(session)
    assert link_of(site, site.create(b"xq4_153"))[1]["query"] == "length=7&pattern=xq4_153"
    assert link_of(site, site.create(RLE.encode()))[1]["query"] == "rle=bo$2bo$3o%21"


def test_a_boards_link_opens_it_exactly_and_no_part_of_it_opens(site):
    files = [
        "",
        f"#C Look!\n{RLE}",
        f"x = 3, y = 3, rule = B36/S23\n{RLE}",
        f"x = 3, y = 3, rule = {SHIFTED}\n{RLE}",
        f"x = 3, y = 3, rule = {MAP}\n{RLE}",
        "x = 3, y = 1, rule = WireWorld\nBCA!",
        "x = 3, y = 1, rule = LifeHistory\nA.D!",
        '#CXRLE Pos=-7,300 Gen=9\n#N Café & co\n#O A+B\n#C [[ LABEL 1 1 4 "50%" ]]\n' + RLE,
        f"x = 2, y = 1, rule = Mine\nAB!\n{RULE_FILE}",
    ]
    for file in files:
        session = site.create(file.encode())
        query = link_of(site, session)[1]["query"]
        exported = site.request(f"/api/sessions/{session['id']}/pattern.rle")[1]
        assert lifecast.encode(opened(site, query)) == exported, query
        assert re.fullmatch(r"[\w%+$,/:=&.~-]+\w", query)
        assert ("RULE" in query) == ("@RULE" in file)
        assert_no_part_opens(site, query)


def assert_no_part_opens(site, query):
    for end in range(1, len(query)):
        assert site.client.get(f"/?{query[:end]}").status_code in (400, 404), query[:end]


def test_no_part_of_a_link_that_names_its_pattern_opens(site):
    sessions = [site.create(code) for code in (b"xp2_7e", b"xs4_33", b"", b"")]
    site.command(sessions[2], "load", library="pulsar")
    site.command(sessions[3], "load", library="loafer")
    for session in sessions:
        query = link_of(site, session)[1]["query"]
        assert "pattern=" in query
        assert {*map(tuple, opened(site, query).to_points())} == site.cells(session)
        assert_no_part_opens(site, query)


def test_links_of_the_last_release_still_open(site):
    with_file = urlencode({"rle": f"#CXRLE Pos=0,0\nx=2,y=1,rule=Mine\nAB!\n{RULE_FILE}"})
    assert opened(site, with_file).to_states().tolist() == [[1, 2]]
    assert str(opened(site, "rle=bo$2bo$3o%21&rule=B36/S23").rule) == "B36/S23"


def test_a_board_that_does_not_fit_has_no_link(site):
    soup, block = site.create(), site.create()
    site.command(soup, "random", area=[0, 0, 200, 200], seed=1)
    site.command(block, "fill", area=[0, 0, 400, 400], density=1)
    with_file = site.create(f"x = 1, y = 1, rule = Mine\nA!\n{RULE_FILE}#{'x' * MAX_LINK}".encode())
    for session, reason in ((soup, "8,000"), (block, "100,000"), (with_file, "rule file Mine")):
        status, refusal = link_of(site, session)
        assert (status, refusal["code"]) == (400, "over_limit")
        assert reason in refusal["error"]


def test_a_links_socket_carries_on_from_a_generation_and_freezes(server):
    with Viewer(server, query="?pattern=xq4_153") as viewer:
        viewer.until(lambda: viewer.frames)
        assert viewer.ask("freeze")["query"] == "length=7&pattern=xq4_153"
    with Viewer(server, query=f"?rle={RLE}%0Ax=1,y=1%0Ao!") as viewer:
        viewer.until(lambda: viewer.cells == CELLS and "several" in str(viewer.messages))
        assert viewer.messages[0]["type"] == "welcome"
    with Viewer(server, query=f"?rle={RLE}&generation=40&rate=null&playing=false") as viewer:
        viewer.until(lambda: viewer.cells == {(x + 10, y + 10) for x, y in CELLS})
        assert viewer.latest("status")["rate"] is None
        assert viewer.ask("freeze")["generation"] == "40"
        assert viewer.ask("goto", generation=0)["type"] == "ack"


@pytest.mark.parametrize("query", ["rle=hello", "rle=o!&rate=0", "rle=" + "o" * MAX_LINK], ids=len)
def test_a_bad_links_socket_is_closed_for_good(server, query):
    with Viewer(server, query=f"?{query}") as viewer:
        assert viewer.closing()[0] == 4400


def test_links_count_as_requests(start):
    site = start(requests_per_minute=2)
    assert [site.request("/?pattern=glider")[0] for _ in range(3)] == [200, 200, 429]


def test_the_longest_link_passes_nginx_and_gunicorn_and_a_longer_one_is_explained(server, tmp_path):
    longest = f"rle={RLE}".ljust(MAX_LINK, "x")
    clock = f"&playing=false&rate={60 * 2**40}&generation={2**60}"
    assert len(f"GET /a/path/prefix/socket?{longest}{clock} HTTP/1.1") < 8190
    with nginx(tmp_path, [server]) as site:
        assert site.request(f"/?{longest}")[0] == site.request(f"/embed?{longest}")[0] == 200
        with Viewer(site, query=f"?{longest}{clock}") as viewer:
            viewer.until(lambda: viewer.generation == 2**60)
        for excess in (1, 50_000):
            status, page = site.request(f"/?{longest}{'x' * excess}")
            assert status == 400 and b"the limit is 8,000" in page


def test_a_link_that_share_made_can_be_pasted(site):
    first = site.create(b"x = 3, y = 3, rule = B36/S23\n" + RLE.encode())
    site.command(first, "step", generations=5)
    link = link_of(site, first)[1]["url"]
    second, third = site.create(link.encode()), site.create()
    site.command(third, "load", pattern=link)
    for copy in (second, third):
        assert site.cells(copy) == site.cells(first)
        assert (site.state(copy)["rule"], site.state(copy)["generation"]) == ("B36/S23", 5)
