"""What the routes share: the hub, the library, the server's scarce things, and its metrics."""

from flask import current_app

from app.classroom.school import School
from app.classroom.wall import Stills
from app.config import Settings
from app.hosting.cpu_queue import CpuQueue
from app.hosting.hub import Hub
from app.hosting.janitor import Janitor
from app.hosting.jobs import Jobs
from app.hosting.memory import Account, Budget
from app.hosting.quotas import Quota, Rates, Shares
from app.process import usable_cores
from app.protocol.errors import Code, RefusalError
from app.protocol.limits import MAX_WAIT_SECONDS, MEGABYTE
from app.storage.database import Database
from app.web.metrics import Metrics
from app.web.websocket.switchboard import Switchboards
from engine.library import Library
from engine.rules import looking_in
from engine.supervisor import supervised
from engine.universes import limit_cores
from engine.words import t, tc


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        total, upload = settings.total_memory_mb * MEGABYTE, settings.upload_mb * MEGABYTE
        self.budget = Budget(total, settings.session_memory_mb * MEGABYTE)
        limit_cores(usable_cores())
        self.jobs = Jobs(self.budget, cpu := CpuQueue(usable_cores()))
        with supervised(Account(self.budget, MAX_WAIT_SECONDS)), looking_in(settings.rules):
            self.library = Library(settings.patterns)
        self.hub = Hub(settings, Database(settings.storage_url), self.budget, cpu)
        self.metrics = Metrics(self.hub, self.budget, self.jobs)
        self.rates = Rates()
        self.switchboards = Switchboards()
        self.school, self.stills = School(self.hub), Stills(self.hub)
        self._janitor = Janitor(self.hub, self.school.expire)

        busy = RefusalError(t("the server is busy: try again"), Code.BUSY)
        self.requests = Quota(settings.max_requests, busy)
        searching = RefusalError(t("the server is busy with other searches"), Code.BUSY)
        self.searches = Quota(max(1, settings.max_requests // 4), searching)
        # Bodies that wait for their jobs must leave those jobs memory to read them with.
        waiting = min(max(total // 4, upload), 4 * upload)
        self.upload_bytes = Quota(waiting, busy, MAX_WAIT_SECONDS)
        self.sockets = Quota(
            settings.max_sockets,
            _full(tc("In 120 bytes", "the server is full: try again in a little while")),
        )
        self.sockets_by_address = Quota(
            settings.sockets_per_address,
            _full(
                tc("In 120 bytes", "the server is full: too many pages are open at your address")
            ),
        )
        self.window_tiles = Shares(
            settings.total_window_tiles,
            _full(t("the server is too full to show this much: zoom in")),
        )

    def close(self) -> None:
        self._janitor.stop()
        self.library.close()
        self.hub.close()


def _full(problem: str) -> RefusalError:
    return RefusalError(problem, Code.SERVER_FULL)


def services() -> Services:
    return current_app.extensions["lifecast"]
