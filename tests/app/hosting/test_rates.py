import time
from concurrent.futures import ThreadPoolExecutor

from limits import RateLimitItemPerHour
from limits.storage import MemoryStorage

from app.hosting.quotas import Rates


def test_simultaneous_requests_are_each_counted_once(monkeypatch):
    def set_slowly(storage, name, value):
        object.__setattr__(storage, name, value)
        time.sleep(0.02)  # holds open the gap between storing the expiry timer and starting it

    monkeypatch.setattr(MemoryStorage, "__setattr__", set_slowly)
    rates, limit = Rates(), RateLimitItemPerHour(50)

    def request(_):
        time.sleep(0.005)
        return rates.hit(limit, "a class")

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(request, range(80))) == 50
