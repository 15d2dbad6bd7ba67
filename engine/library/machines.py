"""All the machines on the shelf: the computer, and those that are made of circuits."""

from engine.annotations.phrasebook import noted
from engine.circuits import machines
from engine.programs import EXAMPLES, compile_program
from engine.words import t

_COMPUTER = machines.Machine(
    noted(t("Computer")),
    noted(
        t("Runs any program that you write. This one prints the primes: press Edit to change it.")
    ),
    lambda: compile_program(EXAMPLES["primes"]).pattern,
)
MACHINES = {"computer": _COMPUTER} | machines.MACHINES
