"""Delete from a folder every file that Lifecast cannot run. The Dockerfile uses this."""

import sys
from pathlib import Path

import lifecast

for path in filter(Path.is_file, list(Path(sys.argv[1]).rglob("*"))):
    try:
        lifecast.read(path)
    except lifecast.LifeError:
        path.unlink()
