"""Every setting of the server. docs/hosting/settings.md describes them."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import msgspec
import platformdirs

from app.process import memory_limit
from app.protocol.errors import RefusalError
from app.protocol.limits import MEGABYTE

# The server at rest, with room for the compiler on its first start; and what no budget counts.
_IDLE_MB, _OVERHEAD = 300, 1.25

Count = Annotated[int, msgspec.Meta(ge=0)]
Limit = Annotated[int, msgspec.Meta(ge=1)]
Seconds = Annotated[float, msgspec.Meta(gt=0)]


def budget_mb(container_bytes: int | None) -> int:
    """The most memory for boards and jobs that keeps the whole server inside its container."""
    if container_bytes is None:
        return 2048
    return max(int((container_bytes / MEGABYTE - _IDLE_MB) / _OVERHEAD), 32)


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """Each field can be set by the environment variable LIFECAST_ + its name in capitals."""

    host: str = "127.0.0.1"
    port: Annotated[int, msgspec.Meta(ge=0, le=65535)] = 8000
    data: str = platformdirs.user_data_dir("lifecast", False)
    database_url: str = ""
    patterns: str = ""
    rules: str = ""
    certfile: str = ""
    keyfile: str = ""
    retention_days: Count = 0
    class_days: Count = 400
    lesson_days: Count = 0
    class_code_hours: Limit = 24
    trusted_proxies: Count = 0
    metrics: bool = False

    max_sessions: Limit = 600
    max_sockets: Limit = 1000
    total_window_tiles: Limit = 400_000
    max_requests: Limit = 200
    sockets_per_address: Limit = 400
    new_sessions_per_hour: Limit = 2000
    requests_per_minute: Limit = 30_000
    commands_per_second: Limit = 200
    upload_mb: Limit = 40
    session_storage_mb: Limit = 256
    total_storage_mb: Limit = 20_000
    session_memory_mb: Limit = 512
    total_memory_mb: Limit = msgspec.field(default_factory=lambda: budget_mb(memory_limit()))
    jump_seconds: Seconds = 60
    job_seconds: Seconds = 10
    idle_seconds: Seconds = 60

    @classmethod
    def from_environment(
        cls, environment: Mapping[str, str] = os.environ, **flags: str | int | None
    ) -> "Settings":
        values: dict[str, str | int] = {}
        for name in cls.__struct_fields__:
            for value in (environment.get(variable_for(name)) or None, flags.get(name)):
                if value is not None:
                    values[name] = value
        for name, value in values.items():
            try:
                msgspec.convert({name: value}, cls, strict=False)
            except msgspec.ValidationError as error:
                problem = str(error).partition(" - at")[0]
                raise RefusalError(f"{variable_for(name)} cannot be {value!r}: {problem}") from None
        return msgspec.convert(values, cls, strict=False)

    @property
    def sqlite_file(self) -> Path:
        return Path(self.data).expanduser().resolve() / "lifecast.db"

    @property
    def storage_url(self) -> str:
        return self.database_url or f"sqlite:///{self.sqlite_file}"


def variable_for(setting: str) -> str:
    """Hosting platforms set PORT and DATABASE_URL, so those two go without the prefix."""
    return setting.upper() if setting in ("port", "database_url") else f"LIFECAST_{setting.upper()}"
