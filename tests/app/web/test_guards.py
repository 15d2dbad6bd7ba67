"""Limits and headers that let the server be left open to strangers."""

import pytest

import lifecast
from app import Settings
from app.protocol.errors import RefusalError
from tests.support.forking import ForkedServer
from tests.support.patterns import soup
from tests.support.server import eventually
from tests.support.viewer import Viewer

SOUP = lifecast.encode(soup(2000, 2000))


def test_only_the_embedded_view_may_be_framed(site):
    watch = site.create()["watch_id"]
    for path in ("/", f"/s/{watch}", "/missing", f"/s/{watch}/embed"):
        headers = site.client.get(path).headers
        policy = headers["Content-Security-Policy"]
        assert ("frame-ancestors 'none'" in policy) != path.endswith("embed")
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        assert headers["Referrer-Policy"] == "no-referrer"


@pytest.mark.parametrize(
    ("origin", "status"), [("http://localhost", 201), ("http://elsewhere.test", 403), ("null", 403)]
)
def test_other_sites_cannot_change_anything(site, origin, status):
    assert site.request("/api/sessions", b"", headers={"Origin": origin})[0] == status


@pytest.mark.parametrize(
    ("proxies", "root"), [(0, "http://localhost/"), (1, "https://life.test/app/")]
)
def test_forwarding_headers_count_only_when_trusted(start, proxies, root):
    forwarded = {"Proto": "https", "Host": "life.test", "Prefix": "/app"}
    headers = {f"X-Forwarded-{name}": value for name, value in forwarded.items()}
    state = start(trusted_proxies=proxies).request("/api/sessions", b"", headers=headers)[1]
    assert state["url"] == f"{root}s/{state['id']}"


def test_one_address_is_limited_without_affecting_another(start):
    site = start(new_sessions_per_hour=2, requests_per_minute=5, trusted_proxies=1)

    def create(address):
        return site.request("/api/sessions", b"", headers={"X-Forwarded-For": address})

    answers = [create("2001:db8::" + str(host)) for host in range(1, 7)]
    assert [status for status, _ in answers] == [201, 201, 429, 429, 429, 429]
    assert "2 new boards an hour" in answers[2][1]["error"]
    assert "5 requests a minute" in answers[5][1]["error"]
    assert create("192.0.2.1")[0] == 201


def test_uploads_are_limited(start):
    site = start(upload_mb=1)
    assert site.create(b"o!".ljust(2**20))["population"] == 1
    assert site.request("/api/sessions", b"o!".ljust(2**20 + 1)) == (
        413,
        {"error": "the upload is too large: the limit is 1 MB", "code": "too_large"},
    )


def test_a_board_whose_history_is_full_can_still_be_read_and_copied(start):
    site = start(session_storage_mb=1)
    session = site.create(SOUP)
    for _ in range(2):
        site.request(f"/api/sessions/{session['id']}/pattern", SOUP, "PUT")
    status, refusal = site.request(f"/api/sessions/{session['id']}/commands", {"type": "clear"})
    assert (status, "make a copy" in refusal["error"]) == (413, True)
    assert site.request(f"/api/sessions/{session['id']}/fork", b"")[0] == 201


def test_full_storage_refuses_new_boards_while_old_ones_carry_on(start):
    site = start(total_storage_mb=1)
    sessions = [site.create(), *(site.create(SOUP) for _ in range(3))]
    status, refusal = site.request("/api/sessions", b"")
    assert (status, "storage is full" in refusal["error"]) == (503, True)
    assert site.command(sessions[0], "set", cells=[[0, 0]])["population"] == 1


def test_slow_jobs_end_at_their_deadline(start):
    site = start(job_seconds=0.05)
    path = f"/api/sessions/{site.create(SOUP)['id']}"
    assert site.request(f"{path}/identity")[1]["kind"] == "unknown"
    assert "fewer frames" in site.request(f"{path}/pattern.gif?frames=300")[1]["error"]


def test_metrics_are_served_only_when_switched_on(start):
    assert start().request("/metrics")[0] == 404
    site = start(metrics=True)
    session = site.create()
    site.command(session, "step")
    text = site.request("/metrics")[1].decode()
    assert 'lifecast_commands_total{type="step"} 1.0' in text
    assert "lifecast_sessions 1.0" in text
    assert session["id"][:10] not in text


def test_a_bad_setting_is_named():
    assert Settings.from_environment({"PORT": "81", "LIFECAST_METRICS": "true"}).metrics
    with pytest.raises(RefusalError, match="LIFECAST_MAX_SOCKETS cannot be 'many'"):
        Settings.from_environment({"LIFECAST_MAX_SOCKETS": "many"})


@pytest.mark.parametrize("limit", ["MAX_SOCKETS", "SOCKETS_PER_ADDRESS", "MAX_SESSIONS"])
def test_at_capacity_newcomers_hear_full_and_the_rest_carry_on(tmp_path, limit):
    with ForkedServer(tmp_path, **{f"LIFECAST_{limit}": 1}) as server:
        first, second = server.create(), server.create()
        with Viewer(server, first["id"]) as inside:
            inside.until(lambda: inside.frames)
            code, reason = Viewer(server, second["id"]).closing()
            assert (code, "full" in reason) == (1013, True)
            assert inside.ask("step")["type"] == "ack"
            assert server.is_healthy()
        eventually(lambda: server.request(f"/api/sessions/{second['id']}")[0] == 200)


def test_large_windows_share_a_limit_and_small_ones_are_free(tmp_path):
    with ForkedServer(tmp_path, LIFECAST_TOTAL_WINDOW_TILES=5000) as server:
        board, huge = server.create(b"3o!")["id"], [-32, -32, 64, 64]
        with Viewer(server, board) as second:
            with Viewer(server, board, huge) as first:
                first.until(lambda: first.cells)
                second.until(lambda: second.cells)
                second.send("view", zoom=0, tiles=huge)
                assert "zoom in" in second.until(lambda: second.latest("error"))["error"]

            def has_huge_window():
                second.send("view", zoom=0, tiles=huge)
                return second.frames[-1][0]["tiles"][2:] == [64, 64]

            second.until(has_huge_window)


def test_a_class_of_a_hundred_behind_one_address_fits_the_defaults(server):
    session = server.create(b"3o!")
    pupils = [Viewer(server, session["watch_id"]) for _ in range(100)]
    for pupil in pupils:
        with pupil:
            assert pupil.until(lambda pupil=pupil: pupil.cells) == {(0, 0), (1, 0), (2, 0)}
        assert server.request(f"/api/sessions/{session['watch_id']}/fork", b"")[0] == 201
