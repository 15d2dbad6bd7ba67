"""The Lifecast server. `create_app` and `Settings` are its public Python names."""

from typing import TYPE_CHECKING

from app.config import Settings

if TYPE_CHECKING:
    from flask import Flask

__all__ = ["Settings", "create_app"]


def create_app(settings: Settings | None = None) -> "Flask":
    """A WSGI application. Run it in one process with many threads."""
    # Imported late: it loads the kernels, which `lifecast --help` should not wait for.
    from app.web import build

    return build(settings or Settings.from_environment())
