"""Two instances on PostgreSQL behind the nginx configuration that we ship."""

import signal

import pytest

from tests.support.forking import ForkedServer
from tests.support.scribe import Scribe
from tests.support.server import eventually
from tests.support.services import PostgreSQL, nginx
from tests.support.viewer import Viewer


class Cluster:
    def __init__(self, database, instances, site):
        self.database, self.instances, self.site = database, instances, site

    def running(self, instances=None):
        def has_sessions(instance):
            return b"lifecast_sessions 0.0" not in instance.request("/metrics")[1]

        return list(filter(has_sessions, instances or self.instances))


@pytest.fixture
def cluster(tmp_path):
    with PostgreSQL() as database:
        settings = {
            "DATABASE_URL": database.new_database(),
            "LIFECAST_METRICS": "true",
            "LIFECAST_TRUSTED_PROXIES": 1,
        }
        with (
            ForkedServer(tmp_path, **settings) as first,
            ForkedServer(tmp_path, **settings) as second,
            nginx(tmp_path, [first, second]) as site,
        ):
            yield Cluster(database, [first, second], site)


def test_both_links_reach_one_instance_and_creating_takes_no_ownership(cluster):
    sessions = [cluster.site.create() for _ in range(24)]
    assert cluster.running() == []
    for session in sessions:
        cluster.site.command(session, "set", cells=[[1, 2]])
        with Viewer(cluster.site, session["watch_id"]) as viewer:
            assert viewer.until(lambda viewer=viewer: viewer.cells) == {(1, 2)}
    assert len(cluster.running()) == 2
    assert not any("Lost session" in one.log.read_text() for one in cluster.instances)


@pytest.mark.parametrize("ending", ["kill", pytest.param("stop", marks=pytest.mark.long)])
def test_the_owner_can_go_and_return_under_edits(cluster, ending):
    session = cluster.site.create()
    with Scribe(cluster.site, session) as scribe:
        scribe.wait_for_more()
        [owner] = cluster.running()
        getattr(owner, ending)()
        scribe.wait_for_more()
        with Viewer(cluster.site, session["watch_id"]) as viewer:
            viewer.until(lambda: viewer.cells)
            owner.start()
            assert viewer.closing()[0] == 1012, "nginx sends the session home, and its viewers too"
        scribe.wait_for_more()
    assert scribe.acknowledged <= cluster.site.cells(session) <= scribe.sent
    eventually(lambda: len(cluster.running()) == 1)


@pytest.mark.long
def test_a_frozen_owner_is_replaced_and_spoils_nothing_when_it_wakes(cluster):
    session = cluster.site.create()
    with Scribe(cluster.site, session) as scribe:
        scribe.wait_for_more()
        [owner] = cluster.running()
        stranded = Viewer(owner, session["watch_id"])
        stranded.until(lambda: stranded.cells)
        owner.signal(signal.SIGSTOP)
        with Viewer(cluster.site, session["id"]) as page:
            assert page.ask("set", cells=[[0, 5]])["type"] == "ack"
        scribe.wait_for_more()
        owner.signal(signal.SIGCONT)
        assert stranded.closing()[0] == 1012
        scribe.wait_for_more()
    assert scribe.acknowledged | {(0, 5)} <= cluster.site.cells(session)
    eventually(lambda: len(cluster.running()) == 1)


def test_a_database_restart_is_announced_and_loses_nothing(cluster):
    session = cluster.site.create()
    with Scribe(cluster.site, session) as scribe, Viewer(cluster.site, session["id"]) as page:
        scribe.wait_for_more()
        page.ask("set", cells=[[0, 4]])
        cluster.database.stop()
        page.send("set", cells=[[0, 5]], id="during")
        page.until(lambda: page.latest("status").get("saving") is False)
        assert page.latest("ack")["id"] != "during"
        assert not cluster.instances[0].is_healthy()
        cluster.database.start()
        page.until(lambda: page.latest("ack")["id"] == "during" and page.latest("status")["saving"])
        scribe.wait_for_more()
    for instance in cluster.instances:
        instance.kill()
    survivor = cluster.instances[0].start()
    assert scribe.acknowledged | {(0, 5)} <= survivor.cells(session)
