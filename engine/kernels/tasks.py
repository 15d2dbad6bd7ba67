"""The order in which kernels are compiled, and which are compiled together.

A *task* is what one process compiles: kernels that share helpers, given by how their full names
begin. Each kernel belongs to the task that has the longest such beginning.
"""

from typing import TypeAlias

from engine.kernels import sources

Task: TypeAlias = tuple[str, ...]

# These two are enough to start the server, play Conway's rule on the plane, and draw on it.
STEPPING: Task = ("engine.universes.hashlife.evolve",)
BASICS: Task = (
    "engine.cells",
    "engine.formats.runs",
    "engine.formats.numbers",
    "engine.universes.hashlife",
)
TASKS: list[Task] = [
    STEPPING,
    BASICS,
    (
        "engine.cells.bitmap._halve",
        "engine.cells.quadtree.edit.crop",
        "engine.cells.quadtree.words._halve",
        "engine.cells.quadtree.words.make_tiles",
        "engine.formats",
    ),
    ("engine.universes.hashlife.tiles",),
    (
        "engine.universes.dense",
        "engine.universes.hashlife.one_tile",
        "engine.universes.hashlife.rotors",
    ),
    ("engine.universes.foresight",),
    ("engine.universes.states",),
    ("engine.universes.ranged",),
    ("engine.universes.hashlife.streams",),
    ("engine.search",),
    ("engine",),
]


def task_of(kernel: str) -> Task | None:
    fitting = {start: task for task in TASKS for start in task if kernel.startswith(start)}
    return fitting[max(fitting, key=len)] if fitting else None


def kernels_of(task: Task) -> list[str]:
    return [kernel for kernel in sources.kernel_names("engine") if task_of(kernel) == task]
