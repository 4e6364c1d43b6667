"""What work is given: where and when it happens, and what a refresh was asked for."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Self

from beast_ledger.models.statistics.days import day_end, day_of
from beast_ledger.pipelines.core.config import Config, load_config
from beast_ledger.pipelines.core.home import Home

# Called with a stage's name, the work done and the total, which is 0 where it is not known.
Progress = Callable[[str, int, int], None]


def _ignore(*_: object) -> None:
    """Not a lambda, so that a context can be sent to another process."""


@dataclass(frozen=True)
class Context:
    home: Home
    config: Config
    as_of: date | None = None  # The day to take as today.
    progress: Progress = _ignore

    @classmethod
    def of(cls, home: Home) -> Self:
        return cls(home, load_config(home))

    def for_project(self, folder: str | None) -> Self:
        return replace(self, config=self.config.for_project(folder))

    def now(self) -> float:
        """With `as_of`, the end of that day."""
        return day_end(self.as_of, self.config.zone) if self.as_of else time.time()

    def today(self) -> date:
        return self.as_of or day_of(time.time(), self.config.zone)

    @property
    def is_live(self) -> bool:
        """Whether this is the user's own ledger as of now, which alone may change what hooks say."""
        return self.as_of is None and self.home.side is None


@dataclass(frozen=True)
class RefreshRequest:
    paths: tuple[Path, ...] = ()  # Empty for the home's own history.
    is_full: bool = False  # The slow tables are wanted too.
    rewind_to: date | None = None  # A context's `as_of` never reaches the tables. This does.
