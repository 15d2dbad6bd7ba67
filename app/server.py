"""Runs the app in one process with many threads: under gunicorn, or werkzeug on Windows."""

import gc
import logging
import os
import signal
import socket
import ssl
import sys
import threading
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

import click

from app import create_app
from app.config import Settings
from app.process import compiler_processes, tune_for_serving
from app.protocol.errors import RefusalError
from app.startup import progress
from app.startup.gate import Gate
from app.storage.database import Database, StorageError

if TYPE_CHECKING:
    from engine.kernels.workers import Workers

logger = logging.getLogger(__name__)

# Threads beyond the limits on sockets and requests, which say "full" and answer health checks.
_SPARE_THREADS = 64
# Longer than proxies keep an idle connection (1 to 10 minutes), or one may reuse it as we close it.
_KEEP_ALIVE_SECONDS = 620
# As in werkzeug. Far over the limit on links, so that the app can explain one that is too long.
_LONGEST_REQUEST_LINE = 2**16
_FAILED_TO_BOOT = 3  # on which gunicorn stops, rather than start another worker


def serve(settings: Settings) -> None:
    try:
        Database(settings.storage_url).close()
    except StorageError as error:
        raise RefusalError(f"cannot open the database: {error.cause}") from None
    for kind, folders in {"patterns": settings.patterns, "rules": settings.rules}.items():
        for folder in filter(None, folders.split(os.pathsep)):
            if not Path(folder).is_dir():
                raise RefusalError(f"the {kind} folder {folder} does not exist")
    _tls_for(settings)
    listener = _listen(settings.host, settings.port)
    (_run_werkzeug if sys.platform == "win32" else _run_gunicorn)(settings, listener)


def _tls_for(settings: Settings) -> ssl.SSLContext | None:
    if not (settings.certfile or settings.keyfile):
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(settings.certfile, settings.keyfile or None, password="")
    except OSError as error:
        files = " and ".join(filter(None, [settings.certfile, settings.keyfile]))
        problem = f"a certificate and its key, in PEM with no password, cannot be read from {files}"
        raise RefusalError(f"{problem}: {error.strerror}") from None
    return context


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = family == socket.AF_INET6 and socket.has_dualstack_ipv6()
    try:
        return socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=both)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise RefusalError(f"cannot listen on {host} port {port}: {reason}") from None


def _address(settings: Settings, listener: socket.socket) -> tuple[str, str]:
    """The URL to open, and what else to say of it."""
    scheme, (host, port) = "https" if settings.certfile else "http", listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        return f"{scheme}://localhost:{port}/", " and on this machine's other addresses"
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}/", ""


def _load_in_background(gate: Gate, settings: Settings, url: str, remark: str) -> None:
    def open_gate(workers: "Workers") -> None:
        with progress.display(f"{progress.COMPILING} You can wait at {url}") as show:

            def report(ready: int, total: int) -> None:
                gate.report(ready, total)
                show(ready, total)

            with progress.following(report), workers.first_board_first():
                flask = create_app(settings)
        gc.freeze()  # or every full collection would pause frames to walk numba's objects
        gate.open(flask)
        with suppress(OSError):  # the terminal may have gone meanwhile
            click.echo(f"Lifecast is at {url}{remark}")

    def load() -> None:
        try:
            from engine.kernels.workers import Workers

            with Workers(compiler_processes()) as workers:
                open_gate(workers)
                workers.finish()
        except Exception:
            logger.exception("Lifecast could not start")
            os._exit(_FAILED_TO_BOOT)

    tune_for_serving()
    threading.Thread(target=load, name="load", daemon=True).start()


def _hangups() -> list[int]:
    """The signal of a closed terminal, unless there is none here or `nohup` has it ignored."""
    number = getattr(signal, "SIGHUP", None)
    return [number] if number and signal.getsignal(number) != signal.SIG_IGN else []


def _stop_on_signals(gate: Gate, *signals: int) -> SimpleQueue[None]:
    """Open sockets would keep either server from ever stopping, so we save and leave ourselves."""
    # Setting an Event would deadlock if a second signal interrupted the first one's handler.
    stopping: SimpleQueue[None] = SimpleQueue()

    def stop() -> None:
        stopping.get()
        if gate.flask:
            gate.flask.extensions["lifecast"].close()
        os._exit(0)

    threading.Thread(target=stop, name="stop", daemon=True).start()
    for number in signals:
        signal.signal(number, lambda *_: stopping.put(None))
    return stopping


def _run_werkzeug(settings: Settings, listener: socket.socket) -> None:
    from werkzeug.serving import make_server

    gate = Gate()
    logging.getLogger("werkzeug").setLevel(logging.CRITICAL)  # its lines hold secret links
    _stop_on_signals(gate, signal.SIGINT, signal.SIGTERM, *_hangups())
    where, tls = (settings.host, settings.port), _tls_for(settings)
    server = make_server(*where, gate, threaded=True, ssl_context=tls, fd=listener.fileno())
    _load_in_background(gate, settings, *_address(settings, listener))
    server.serve_forever()


def _run_gunicorn(settings: Settings, listener: socket.socket) -> None:
    import resource

    from gunicorn.app.base import BaseApplication
    from gunicorn.arbiter import Arbiter
    from gunicorn.http import message

    message.MAX_REQUEST_LINE = _LONGEST_REQUEST_LINE  # or the option is capped at 8,190

    threads = settings.max_sockets + settings.max_requests + _SPARE_THREADS
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 4 * threads)), hard))
    address, hangups, (orphaned, parent_alive) = _address(settings, listener), _hangups(), os.pipe()

    def start_worker(worker: Any) -> None:
        gate = worker.wsgi
        if not hangups:
            signal.signal(signal.SIGHUP, signal.SIG_IGN)  # gunicorn has undone `nohup`
        stopping = _stop_on_signals(gate, signal.SIGINT, signal.SIGTERM, signal.SIGQUIT, *hangups)

        def follow_parent() -> None:
            os.read(orphaned, 1)
            stopping.put(None)

        os.close(parent_alive)
        threading.Thread(target=follow_parent, name="parent", daemon=True).start()
        _load_in_background(gate, settings, *address)

    tls = _tls_for(settings)
    options = {
        "bind": f"fd://{listener.detach()}",
        "certfile": settings.certfile or None,
        "ssl_context": lambda _config, _default: tls,  # or each connection reads the files
        "worker_class": "gthread",
        "workers": 1,
        "threads": threads,
        "worker_connections": 2 * threads,
        "timeout": 0,  # a busy worker is no reason to drop every board
        "keepalive": _KEEP_ALIVE_SECONDS,
        "limit_request_line": _LONGEST_REQUEST_LINE,
        "graceful_timeout": 5,
        "loglevel": "error",
        "forwarded_allow_ips": "",  # the app decides which proxies to trust
        "control_socket_disable": True,
        "worker_tmp_dir": "/dev/shm" if os.access("/dev/shm", os.W_OK) else None,
        "post_worker_init": start_worker,
    }

    class Server(BaseApplication):
        def load_config(self) -> None:
            for name in options.keys() & self.cfg.settings.keys():
                self.cfg.set(name, options[name])

        def load(self) -> Gate:
            return Gate()

    class Parent(Arbiter):
        def handle_hup(self) -> None:
            """gunicorn would reload, and a closed terminal means stop."""
            if hangups:
                self.handle_term()

    Parent(Server()).run()
