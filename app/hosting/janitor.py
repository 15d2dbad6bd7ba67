"""The hub's periodic chores, each on its own thread so that a stuck database stops no other."""

import logging
import threading
from collections.abc import Callable
from time import monotonic

from app.hosting.hub import Hub
from app.session.viewer import Farewell, as_text
from app.storage.database import StorageError
from engine.words import t

logger = logging.getLogger(__name__)

# Pages, and nginx, take a few missed beats to mean that the server has gone.
BEAT_SECONDS = 1.5
_BEAT = as_text({"type": "beat"})


class Janitor:
    def __init__(self, hub: Hub, expire_classes: Callable[[], None]) -> None:
        self._hub, self._stopped = hub, threading.Event()
        for chore, seconds in (
            (hub.relieve_shortage, 0.25),
            (hub.tidy, 1),
            (self._beat, BEAT_SECONDS),
            (hub.take_stock, 60),
            (expire_classes, 60),
        ):
            threading.Thread(target=self._repeat, args=(chore, seconds), daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _repeat(self, chore: Callable[[], None], seconds: float) -> None:
        while not self._stopped.wait(seconds):
            try:
                chore()
            except StorageError as error:
                logger.warning("Storage is not answering: %s", error.cause)
            except Exception:
                logger.exception("A periodic chore failed")

    def _beat(self) -> None:
        now = monotonic()
        for session in self._hub.sessions():
            for viewer in session.viewers:
                if viewer.feed.is_dead(now):
                    viewer.link.close(Farewell.TRY_LATER, t("frames were not being acknowledged"))
                else:
                    viewer.link.send(_BEAT)
