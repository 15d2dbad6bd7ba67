"""Requests to a server, sent again until it answers."""

import socket
import ssl
import time
from http.client import HTTPException
from secrets import token_urlsafe
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import msgspec

from engine.errors import LifeError

_PASSING_STATUSES = 429, 502, 503, 504
_SIGNS_OF_A_WRONG_ADDRESS = ConnectionRefusedError, socket.gaierror, ssl.SSLCertVerificationError
_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 2.0


class BoardError(LifeError):
    """The server refused, with one of its codes; or it is `unreachable`, or `not_lifecast`.

    `generation` is where an unfinished jump stopped.
    """

    def __init__(self, message: str, code: str = "", generation: int | None = None) -> None:
        super().__init__(message)
        self.code, self.generation = code, generation


class _Refusal(msgspec.Struct):
    error: str
    code: str
    generation: int | None = None


class Connection:
    """One author's. The server applies each of an author's command ids only once."""

    def __init__(self, server: str, patience: float, timeout: float) -> None:
        self.server, self._patience, self._timeout = server, patience, timeout
        self._headers = {"Lifecast-Author": token_urlsafe(), "User-Agent": "lifecast"}
        self._has_answered = False

    def request(self, method: str, route: str, body: bytes | None = None) -> bytes:
        request = Request(f"{self.server}/api/{route}", body, self._headers, method=method)
        deadline, pause = None, _FIRST_PAUSE
        while isinstance(outcome := self._attempt(request), BoardError):
            deadline = deadline or time.monotonic() + self._patience
            if time.monotonic() + pause > deadline:
                raise outcome
            time.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)
        return outcome

    def stranger(self) -> BoardError:
        return BoardError(f"{self.server} does not answer as Lifecast does", "not_lifecast")

    def _attempt(self, request: Request) -> bytes | BoardError:
        """A failure is returned if it may pass, and otherwise raised."""
        try:
            status, content = self._exchange(request)
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", None) or error
            if isinstance(cause, _SIGNS_OF_A_WRONG_ADDRESS) and not self._has_answered:
                raise self._unreachable(cause) from None
            return self._unreachable(cause)
        self._has_answered = True
        if status < 300:
            return content
        may_pass = status in _PASSING_STATUSES
        try:
            said = msgspec.json.decode(content, type=_Refusal)
            refusal = BoardError(said.error, said.code, said.generation)
        except msgspec.DecodeError:
            refusal = self._unreachable(f"HTTP {status}") if may_pass else self.stranger()
        if may_pass and refusal.code != "damaged":
            return refusal
        raise refusal

    def _exchange(self, request: Request) -> tuple[int, bytes]:
        try:
            response = urlopen(request, timeout=self._timeout)
        except HTTPError as refusal:
            response = refusal
        with response:
            return response.status, response.read()

    def _unreachable(self, cause: object) -> BoardError:
        return BoardError(f"{self.server} cannot be reached: {cause}", "unreachable")
