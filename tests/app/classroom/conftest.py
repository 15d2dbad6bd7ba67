import time

import pytest


@pytest.fixture
def wait(monkeypatch):
    real, waited = time.time, []
    monkeypatch.setattr(time, "time", lambda: real() + sum(waited))
    return waited.append
