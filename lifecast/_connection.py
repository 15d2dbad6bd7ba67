"""Requests to a server, sent again until it answers."""

from secrets import token_urlsafe
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import msgspec
import tenacity
import urllib3
from urllib3.exceptions import HTTPError, NewConnectionError, SSLError

from engine.errors import LifeError

_PASSING_STATUSES = 429, 502, 503, 504
# urllib3 follows redirects, and keeps a POST's body. It leaves the trying again to us.
_ONLY_REDIRECTS = urllib3.Retry(None, connect=False, read=False, other=0, status=0, redirect=10)


class BoardError(LifeError):
    """The server refused, with one of its codes; or it is `unreachable`, or `not_lifecast`.

    `generation` is where an unfinished jump stopped.
    """

    def __init__(self, message: str, code: str = "", generation: int | None = None) -> None:
        super().__init__(message)
        self.code, self.generation = code, generation


class _PassingError(BoardError):
    """Asking again may mend it."""


class _Refusal(msgspec.Struct):
    error: str
    code: str
    generation: int | None = None


class Connection:
    """One author's. The server applies each of an author's command ids only once."""

    def __init__(self, server: str, patience: float, timeout: float) -> None:
        self.server, self._patience, self._timeout = server, patience, timeout
        self._headers = {"Lifecast-Author": token_urlsafe(), "User-Agent": "lifecast"}
        scheme, host, *_ = urlsplit(server)
        proxy = None if proxy_bypass(host) else getproxies().get(scheme)
        self._pool = urllib3.ProxyManager(proxy) if proxy else urllib3.PoolManager()
        self._has_answered = False

    def request(self, method: str, route: str, body: bytes | None = None) -> bytes:
        headers = self._headers | {"Idempotency-Key": token_urlsafe()}
        trying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_PassingError),
            wait=tenacity.wait_exponential(0.05, max=2),
            stop=self._is_out_of_patience,
            reraise=True,
        )
        return trying(self._ask, method, f"{self.server}/api/{route}", body, headers)

    def stranger(self) -> BoardError:
        return BoardError(f"{self.server} does not answer as Lifecast does", "not_lifecast")

    def _ask(self, method: str, url: str, body: bytes | None, headers: dict[str, str]) -> bytes:
        try:
            answer = self._pool.request(
                method, url, body, headers=headers, retries=_ONLY_REDIRECTS, timeout=self._timeout
            )
        except HTTPError as error:  # whose own text may have the secret link in it
            cause = getattr(error, "reason", None) or error
            is_wrong = isinstance(cause, NewConnectionError | SSLError) and not self._has_answered
            why = cause.__context__ or type(cause).__name__
            kind = BoardError if is_wrong else _PassingError
            raise kind(f"{self.server} cannot be reached: {why}", "unreachable") from None
        self._has_answered = True
        if answer.status < 300:
            return answer.data
        try:
            said = msgspec.json.decode(answer.data, type=_Refusal)
        except msgspec.DecodeError:
            if answer.status not in _PASSING_STATUSES:
                raise self.stranger() from None
            said = _Refusal(f"{self.server} cannot be reached: HTTP {answer.status}", "unreachable")
        may_pass = answer.status in _PASSING_STATUSES and said.code != "damaged"
        raise (_PassingError if may_pass else BoardError)(said.error, said.code, said.generation)

    def _is_out_of_patience(self, tries: tenacity.RetryCallState) -> bool:
        """It is counted from the first failure, which may itself have taken longer."""
        if tries.attempt_number == 1 and tries.outcome_timestamp:
            tries.start_time = tries.outcome_timestamp
        return tenacity.stop_before_delay(self._patience)(tries)
