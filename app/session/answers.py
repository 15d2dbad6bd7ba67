"""Answers each command once what it did is stored, and tells the viewers what they should know."""

from collections.abc import Mapping

from app.history.document import Document
from app.history.saver import Saver
from app.protocol.errors import Code, RefusalError, refusal_for
from app.session.announcer import Announcer
from app.session.descriptions import summary
from app.session.frames import Frames
from app.session.requests import Receipt, Request, fail, succeed
from app.session.viewer import Viewer
from engine.words import t


class Answers:
    """The player's `Listener`."""

    def __init__(
        self, document: Document, saver: Saver, frames: Frames, announcer: Announcer
    ) -> None:
        self._document, self._saver = document, saver
        self._frames, self._announcer = frames, announcer

    def done(self, request: Request) -> None:
        self._frames.hurry()
        outcome: Receipt | RefusalError
        try:
            outcome = Receipt(summary(self._document), self._frames.next_revision)
        except Exception as error:
            outcome = refusal_for(error)
        self._once_stored(request, outcome)

    def refused(self, request: Request, refusal: RefusalError) -> None:
        if refusal.generation is None:
            fail(request.answer, refusal)
        else:  # it names a generation, at which a restart must find the board
            self._frames.hurry()
            self._once_stored(request, refusal)

    def happened(self, request: Request, event: str, left_generation: int) -> None:
        edit = None if event == "rewind" else self._document.timeline.log.line[-1]
        news = {"type": "event", "event": event, "left": str(left_generation), "edit": edit}
        self._tell(self._announcer.presence.viewers, request, news)

    def displaced(self, request: Request, last_edit: int, authors: set[str]) -> None:
        concerned = [
            viewer
            for viewer in self._announcer.presence.viewers
            if viewer is request.viewer or (viewer.can_edit and viewer.author in authors)
        ]
        news = {"type": "displaced", "edit": last_edit, "own": authors == {request.author}}
        self._tell(concerned, request, news)

    def restored(self, request: Request) -> None:
        self._tell(self._announcer.presence.viewers, request, {"type": "restored"})

    def paused(self, cause: RefusalError) -> None:
        self._announcer.tell_notice(t("Paused: {cause}.", cause=cause))

    def _once_stored(self, request: Request, outcome: Receipt | RefusalError) -> None:
        def answer(failure: RefusalError | None) -> None:
            if failure and failure.code is Code.NOT_SAVED and request.viewer:
                self._once_stored(request, outcome)  # a page can wait until storage works again
            elif isinstance(final := failure or outcome, RefusalError):
                fail(request.answer, final)
            else:
                succeed(request.answer, final)

        self._saver.save_then(answer)

    def _tell(self, viewers: list[Viewer], request: Request, news: Mapping[str, object]) -> None:
        """What came over HTTP counts as done by its author's pages, if they have any here."""
        here = self._announcer.presence.viewers
        authors = [one for one in here if request.author and one.author == request.author]
        doers = [request.viewer] if request.viewer else authors
        name = doers[0].shown_name if doers else request.title or t("Someone")
        for viewer in viewers:
            who = viewer.number if viewer in doers else doers[0].number if doers else None
            viewer.tell({**news, "who": who, "name": name})
