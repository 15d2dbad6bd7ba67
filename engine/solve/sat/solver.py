"""A SAT solver that works in short slices, to a deadline, and under a lease.

A *literal* is a variable's number, or its negative for "not". A *clause* is a row of literals, of
which at least one must hold. Variable 1 always holds, so what is known is a literal too.
"""

import math
import pickle
import subprocess
import sys
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from typing import IO, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.analysis.deadline import Deadline
from engine.errors import LimitError
from engine.supervisor import Lease, largest, too_large
from engine.words import t

Literals: TypeAlias = NDArray[np.int32]

TRUE, FALSE = 1, -1

# A slice ends at whichever comes first. Usually that is the count, which makes a search repeatable.
_SLICE_CONFLICTS, _SLICE_SECONDS = 2000, 0.25
# Measured, with some to spare. What the solver learns grows as the root of its work.
_BYTES_AT_START, _BYTES_A_LITERAL, _BYTES_LEARNT = 16 * 2**20, 30, 3 * 2**20


class Verdict(Enum):
    POSSIBLE = auto()
    IMPOSSIBLE = auto()
    UNDECIDED = auto()


class Solver:
    """Holds one formula at a time. Use it in a `with`, which ends its process."""

    def __init__(self, deadline: Deadline) -> None:
        self._deadline, self._lease = deadline, Lease(_BYTES_AT_START)
        self._variables = self._literals = self._slices = 0
        self._values = np.zeros(0, np.bool_)
        self._process = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("worker.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # out of reach of Ctrl-C, which is for the asker to hear
        )

    def __enter__(self) -> "Solver":
        return self

    def __exit__(self, *_: object) -> None:
        with self._lease, suppress(OSError), self._process:
            self._process.kill()

    def start(self) -> None:
        """Begin a new formula."""
        self._variables, self._literals, self._slices = TRUE, 0, 0
        self._send("start")
        self._send("add", np.array([TRUE, 0], np.int32).tobytes())

    def variables(self, *shape: int) -> Literals:
        first, self._variables = self._variables + 1, self._variables + math.prod(shape)
        return np.arange(first, self._variables + 1, dtype=np.int32).reshape(shape)

    def require(self, clauses: ArrayLike) -> None:
        """The last axis runs along each clause. Short ones are filled out with FALSE."""
        clauses = np.asarray(clauses, np.int32)
        rows = clauses[~(clauses == TRUE).any(axis=-1)]
        ended = np.pad(rows, ((0, 0), (0, 1)))
        needed = ended != FALSE
        needed[:, 0] |= needed.sum(axis=1) == 1  # the solver would skip a clause with nothing in it
        self._literals += (literals := ended[needed]).size
        self._keep_pace()
        self._send("add", literals.tobytes())

    def solve(self, conflicts: float = math.inf) -> Verdict:
        """It gives up after so many conflicts, which are a solver's measure of effort."""
        while conflicts > 0:
            self._slices += 1
            self._keep_pace()
            self._send("solve", int(min(conflicts, _SLICE_CONFLICTS)), _SLICE_SECONDS)
            try:
                is_possible, values = pickle.load(cast(IO[bytes], self._process.stdout))
            except EOFError:
                raise _ended() from None
            if is_possible is not None:
                self._values = np.frombuffer(values.ljust(self._variables + 1, b"\0"), np.bool_)
                return Verdict.POSSIBLE if is_possible else Verdict.IMPOSSIBLE
            conflicts -= _SLICE_CONFLICTS
        return Verdict.UNDECIDED

    def values(self, literals: Literals) -> NDArray[np.bool_]:
        """In the solution that has just been found."""
        return self._values[abs(literals)] == (literals > 0)

    def _keep_pace(self) -> None:
        learnt = _BYTES_LEARNT * math.isqrt(self._slices)
        if (size := _BYTES_AT_START + _BYTES_A_LITERAL * self._literals + learnt) > largest():
            raise too_large(largest())
        self._lease.resize(size)
        self._deadline.check()

    def _send(self, *order: object) -> None:
        orders = cast(IO[bytes], self._process.stdin)
        try:
            pickle.dump(order, orders)
            orders.flush()
        except OSError:
            raise _ended() from None


def _ended() -> LimitError:
    return LimitError(t("the solver's process was ended, perhaps for want of memory"))
