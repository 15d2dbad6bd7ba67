import http.client
import threading
import time
from contextlib import suppress
from itertools import count

from tests.support.server import eventually


class Scribe(threading.Thread):
    """Draws one new cell after another, noting which were sent and which acknowledged."""

    def __init__(self, site, session, row=0):
        super().__init__(daemon=True)
        self.sent, self.acknowledged = set(), set()
        self._site, self._session, self._row, self._done = site, session, row, threading.Event()

    def run(self):
        path = f"/api/sessions/{self._session['id']}/commands"
        for x in count():
            if self._done.is_set():
                return
            self.sent.add(cell := (x, self._row))
            with suppress(OSError, http.client.HTTPException, ValueError):
                if self._site.request(path, {"type": "set", "cells": [cell]}, timeout=2)[0] == 200:
                    self.acknowledged.add(cell)
                    continue
            time.sleep(0.05)

    def wait_for_more(self, edits=5, seconds=40):
        goal = len(self.acknowledged) + edits
        eventually(lambda: len(self.acknowledged) >= goal, seconds)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        self.join()
