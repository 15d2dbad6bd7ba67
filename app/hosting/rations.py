"""Divides the memory that only serves speed among the caches that are in use.

HashLife is ten to a hundred times slower in a cache that one step does not fit. So each cache gets
a fair share, and those that would starve on it take turns with plenty.
"""

import math
import threading
from dataclasses import dataclass
from time import monotonic

from app.hosting.memory import Account, Budget
from app.protocol.limits import MEGABYTE

_TOLERANCE = 1.1  # of a cache's allowance, since giving any back means giving all
# Chaos would starve on any amount, and loses little by it. No machine of ours needs more.
_LARGEST_NEED = 200 * MEGABYTE
# A few with plenty, which is so many times their need, get much more done than many with less.
_MOST_AT_ONCE, _PLENTY = 6, 2
# Seconds. Each turn starts with an empty cache, so they are long unless many are waiting for one.
_ROUND, _SHORTEST_TURN, _LONGEST_TURN = 6.0, 0.75, 1.5
_IN_USE_FOR, _REVIEW_EVERY = 2.0, 0.05


@dataclass
class _Claim:
    boards: int = 1
    cache: int = 0
    appetite: float = 0  # the largest that it could grow to next
    need: float = 0
    allowance: float = 0
    most: float = math.inf  # the largest allowance since it last gave memory back
    is_hungry: bool = False  # if it needs more than its share
    waits: bool = False
    seconds: float = 0  # of its turn that have gone
    asked_at: float = 0


@dataclass(frozen=True)
class Ration:
    may_work: bool
    must_rest: bool


class Rations:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._line: dict[Account, _Claim] = {}
        self._lock, self._review_due = threading.Lock(), 0.0

    def ask(self, account: Account, cache: int, need: int, boards: int, seconds: float) -> Ration:
        """Before each slice of work. So many `seconds` of any turn have gone since the last."""
        with self._lock:
            if is_new := account not in self._line:
                self._line[account] = _Claim()
            claim, now = self._line[account], monotonic()
            claim.boards, claim.cache, claim.asked_at = boards, cache, now
            claim.need = _TOLERANCE * min(need, _LARGEST_NEED)
            claim.appetite = max(claim.appetite, min(max(2 * cache, claim.need), account.largest))
            claim.seconds += 0 if claim.waits else seconds
            if is_new or now >= self._review_due:
                self._review(now)
            # Beyond the most that it was ever allowed, a cache is all pattern and cannot shrink.
            has_too_much = _TOLERANCE * claim.allowance < cache <= claim.most
            claim.most = max(claim.most, claim.allowance)
            return Ration(not claim.waits, has_too_much and (claim.waits or self._is_tight()))

    def note_rest(self, account: Account) -> None:
        with self._lock:
            if claim := self._line.get(account):
                claim.most = claim.allowance

    def withdraw(self, account: Account) -> None:
        with self._lock:
            self._forget(account)

    def tidy(self) -> None:
        with self._lock:
            self._review(monotonic())

    def _forget(self, account: Account) -> None:
        self._line.pop(account, None)
        account.allowance = None

    def _send_to_the_back(self, account: Account) -> None:
        self._line[account] = self._line.pop(account)
        self._line[account].seconds = 0

    def _room(self) -> float:
        elsewhere = self._budget.used - sum(account.held for account in self._line)
        return max(self._budget.for_caches - elsewhere, 0)

    def _is_tight(self) -> bool:
        """Until it is, a cache may keep what others are allowed and have not taken."""
        working = (claim for claim in self._line.values() if not claim.waits)
        lacking = sum(max(claim.need - claim.cache, 0) for claim in working)
        return self._budget.used + lacking > self._budget.for_caches

    def _turn(self) -> float:
        hungry = sum(claim.is_hungry for claim in self._line.values())
        return min(max(_ROUND / (hungry or 1), _SHORTEST_TURN), _LONGEST_TURN)

    def _review(self, now: float) -> None:
        self._review_due, turn = now + _REVIEW_EVERY, self._turn()
        for account, claim in list(self._line.items()):
            if now > claim.asked_at + _IN_USE_FOR:
                self._forget(account)
            elif claim.seconds > turn:  # and it may have gone on to something smaller
                claim.appetite = min(claim.appetite, max(2 * claim.cache, claim.need))
                self._send_to_the_back(account)
        room = whole = self._room()
        share = _fair_share(room, list(self._line.values()))
        for account, claim in list(self._line.items()):
            claim.allowance, claim.waits = share * claim.boards, False
            was_hungry, claim.is_hungry = claim.is_hungry, claim.need > claim.allowance
            if claim.is_hungry and not was_hungry:  # it must not cut another's turn short
                self._send_to_the_back(account)
            room -= 0 if claim.is_hungry else min(claim.allowance, claim.appetite)
        hungry = [claim for claim in self._line.values() if claim.is_hungry]
        helping = room // min(len(hungry) or 1, _MOST_AT_ONCE)
        for claim in hungry:
            room -= (allowance := min(max(_PLENTY * claim.need, helping), whole))
            claim.waits = room < 0 and claim is not hungry[0]
            claim.allowance = 0 if claim.waits else allowance
        for account, claim in self._line.items():
            account.allowance = claim.allowance


def _fair_share(room: float, claims: list[_Claim]) -> float:
    """For each board. What some have no appetite for is divided among the rest."""
    boards, share = sum(claim.boards for claim in claims), room
    for claim in sorted(claims, key=lambda claim: claim.appetite / claim.boards):
        share = room / boards
        if claim.appetite >= share * claim.boards:
            break
        room, boards = room - claim.appetite, boards - claim.boards
    return share
