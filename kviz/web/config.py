"""How a server is set up. Each default can be overridden from the environment."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_data_path

from kviz.limits import DEFAULT_DISK_BUDGET_MB


def _data_dir() -> Path:
    return Path(os.environ.get("KVIZ_DATA_DIR") or user_data_path("kviz", appauthor=False))


@dataclass(frozen=True)
class Config:
    data_dir: Path = field(default_factory=_data_dir)
    #: Where other devices reach this server: a proxy's address, or the room's.
    public_url: str = field(default_factory=lambda: os.environ.get("KVIZ_PUBLIC_URL", ""))
    disk_budget_mb: int = field(
        default_factory=lambda: int(os.environ.get("KVIZ_DISK_BUDGET", DEFAULT_DISK_BUDGET_MB))
    )
