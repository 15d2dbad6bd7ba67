"""The solver's own process, which runs this file as a script and imports nothing else of ours.

CryptoMiniSat takes over its process's Ctrl-C while it works, and counts the whole process's time
as its own. Kept apart, it disturbs neither a server nor a notebook, and it can be ended at once.
"""

import pickle
import sys
from array import array
from contextlib import suppress

import pycryptosat

# Measured on Life: preparing and local search cost more than they save, and so does giving up the
# best assignment so far. Without preparing, it also never goes long without looking at the clock.
_OPTIONS = dict.fromkeys(["schedsimp", "xor", "sls", "lucky", "rephase"], "0") | {"target": "2"}


def serve() -> None:
    orders, replies = sys.stdin.buffer, sys.stdout.buffer
    while True:
        match pickle.load(orders):
            case ("start",):
                solver = pycryptosat.Solver(options=_OPTIONS)
            case "add", literals:
                solver.add_clauses(array("i", literals))
            case "solve", conflicts, seconds:
                verdict, values = solver.solve(confl_limit=conflicts, time_limit=seconds)
                pickle.dump((verdict, bytes(map(bool, values or ()))), replies)
                replies.flush()


if __name__ == "__main__":
    with suppress(EOFError, OSError, pickle.UnpicklingError):  # whoever asked has gone
        serve()
