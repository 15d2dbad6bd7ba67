"""What all of a server's open boards share: threads, the CPU and the memory for caches."""

from concurrent.futures import ThreadPoolExecutor

from app.hosting.commons import Commons
from app.hosting.cpu_queue import CpuQueue
from app.hosting.memory import Account, Budget
from app.hosting.rations import Rations
from app.hosting.tenant import Tenant
from app.process import usable_cores
from app.session.scheduler import Host
from app.session.ticker import Ticker


class Hosts:
    def __init__(self, budget: Budget, cpu: CpuQueue) -> None:
        self._budget, self._cpu, self._ticker = budget, cpu, Ticker()
        self._rations, self._commons = Rations(budget), Commons(budget)
        self._writers = ThreadPoolExecutor(4, "writer")
        self._encoders = ThreadPoolExecutor(min(usable_cores(), 2), "encoder")
        self._reel_makers = ThreadPoolExecutor(min(usable_cores() // 2, 2) or 1, "reels")

    def new_host(self) -> Host:
        """For one board, with an account of its own."""
        account = Account(self._budget)
        return Host(
            writers=self._writers,
            encoders=self._encoders,
            reel_makers=self._reel_makers,
            ticker=self._ticker,
            tenancy=Tenant(account, self._cpu, self._rations, self._commons),
            supervisor=account,
            carry=account.carry,
        )

    def tidy(self) -> None:
        """Take back the rations and the shared caches that nobody uses."""
        self._rations.tidy()
        self._commons.tidy()

    def close(self) -> None:
        self._ticker.stop()
        for pool in (self._writers, self._encoders, self._reel_makers):
            pool.shutdown(wait=False)
