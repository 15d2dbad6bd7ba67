"""Figures for Prometheus. None carries a session's ID or a visitor's address."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from app.hosting.hub import Hub
from app.hosting.jobs import Jobs
from app.hosting.memory import Budget


class Metrics:
    def __init__(self, hub: Hub, budget: Budget, jobs: Jobs) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.commands = Counter(
            "lifecast_commands", "Commands received", ["type"], registry=registry
        )
        self.requests = Histogram(
            "lifecast_request_seconds", "HTTP requests", ["route", "status"], registry=registry
        )
        gauges = {
            "sessions": ("Sessions in memory", lambda: len(hub.sessions())),
            "viewers": ("Open pages", lambda: sum(len(s.viewers) for s in hub.sessions())),
            "board_bytes": ("Memory held by boards and jobs", lambda: budget.used),
            "jobs": ("Jobs running or waiting", lambda: len(jobs.present)),
            "stored_bytes": ("Size of all stored sessions", lambda: hub.stored_bytes),
        }
        for name, (description, measure) in gauges.items():
            Gauge(f"lifecast_{name}", description, registry=registry).set_function(measure)
