from pathlib import Path

import pytest
from jinja2 import BytecodeCache
from werkzeug.routing import Rule

from app import Settings, create_app
from app.history import checkpoints
from app.storage.database import Database
from engine.library import sources
from tests.support.server import Site

_compile_builder, _builders, _views = Rule._compile_builder, {}, {}


def _compile_builder_once(rule, append_unknown=True):
    """werkzeug compiles two functions for each route, which is most of making an app."""
    key = rule.rule, repr(rule.defaults), append_unknown
    if key not in _builders:
        _builders[key] = _compile_builder(rule, append_unknown)
    return _builders[key]


class _CompiledViews(BytecodeCache):
    """Every app in the process shares them."""

    def load_bytecode(self, bucket):
        bucket.code = _views.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        _views[bucket.key, bucket.checksum] = bucket.code


class InProcess(Site):
    """The same calls as to a real server, answered by Flask's test client."""

    def __init__(self, settings):
        self.flask = create_app(settings)
        self.flask.jinja_env.bytecode_cache = _CompiledViews()
        self.client = self.flask.test_client()
        self.hub = self.flask.extensions["lifecast"].hub

    def request(self, path, body=None, method=None, headers=()):
        content = {"json": body} if isinstance(body, dict) else {"data": body}
        method = method or ("GET" if body is None else "POST")
        response = self.flask.test_client().open(
            path, method=method, headers=dict(headers), **content
        )
        return response.status_code, response.json if response.is_json else response.data

    def close(self):
        self.flask.extensions["lifecast"].close()


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    """Copying it is quicker than running every migration again."""
    path = tmp_path_factory.mktemp("empty") / "lifecast.db"
    Database(f"sqlite:///{path}").close()
    return path.read_bytes()


@pytest.fixture
def start(tmp_path, monkeypatch, empty_store):
    monkeypatch.setattr(sources, "GOLLY_FOLDERS", ())
    monkeypatch.setattr(Rule, "_compile_builder", _compile_builder_once)
    started = []

    def start_with(**settings):
        settings = Settings(data=str(tmp_path), **settings)
        store = Path(settings.sqlite_file)
        if settings.storage_url == f"sqlite:///{store}" and not store.exists():
            store.write_bytes(empty_store)
        started.append(InProcess(settings))
        return started[-1]

    yield start_with
    for site in started:
        site.close()


@pytest.fixture
def site(start):
    return start()


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/lifecast.db"
    return request.getfixturevalue("postgresql").new_database()


@pytest.fixture
def eager_checkpoints(monkeypatch):
    for name, value in {"_RECENT_EFFORT": 0.0005, "_STORED_INTERVAL": 0, "MAX_STORED": 4}.items():
        monkeypatch.setattr(checkpoints, name, value)
