"""Run before the tests: compiles the kernels once, and fetches Chromium if the system has none."""

import subprocess
import sys

import app.web  # noqa: F401
from engine.kernels.loading import load
from tests.support.programs import system_chromium

load()
if not system_chromium():
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=False)
