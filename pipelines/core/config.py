"""The settings in `config.yaml`, with their defaults and limits."""

import re
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

import msgspec

from beast_ledger import LedgerError
from beast_ledger.hooks.background import DEFAULT_MINUTES
from beast_ledger.hooks.repositories import with_aliases
from beast_ledger.models.detectors import settings
from beast_ledger.models.detectors.settings import DetectorSettings
from beast_ledger.models.transcript.projects import is_within
from beast_ledger.pipelines.core.home import Home

Weight = Annotated[float, msgspec.Meta(ge=0, le=100)]
ModelId = Annotated[str, msgspec.Meta(pattern=r"^\w\S*$")]
# What YAML makes of the backslashes in "D:\temp\new", which would then exclude nothing.
_FROM_AN_ESCAPE = "[\x00-\x1f\x85\xa0\u2028\u2029]"


class Weights(msgspec.Struct, frozen=True):
    compressibility: Weight = settings.HEALTH_WEIGHTS["compressibility"]
    file_revisits: Weight = settings.HEALTH_WEIGHTS["file_revisits"]
    bash_errors: Weight = settings.HEALTH_WEIGHTS["bash_errors"]
    tool_diversity: Weight = settings.HEALTH_WEIGHTS["tool_diversity"]
    blind_retries: Weight = settings.HEALTH_WEIGHTS["blind_retries"]
    null_edits: Weight = settings.HEALTH_WEIGHTS["null_edits"]

    def __post_init__(self) -> None:
        if not any(msgspec.structs.astuple(self)):
            raise ValueError("Expected at least one weight above 0")


class Spirals(msgspec.Struct, frozen=True):
    window: Annotated[int, msgspec.Meta(ge=4, le=50)] = settings.HEALTH_WINDOW
    threshold: Annotated[float, msgspec.Meta(ge=0, le=1)] = settings.HEALTH_THRESHOLD
    cooldown: Annotated[int, msgspec.Meta(ge=0, le=100)] = settings.ALERT_COOLDOWN
    weights: Weights = Weights()


class Feedback(msgspec.Struct, frozen=True):
    constitution: bool = True
    drift: bool = True
    phrases: bool = True
    spiral: bool = True
    test_gate: bool = True
    bypass_gate: bool = True
    claim_gate: bool = True
    guards: bool = True
    ask_before_clearing: bool = True
    parallelism_gate: bool = False
    action_gate: bool = False
    blocker: bool = False
    repeat_drift: bool = False
    claim_gate_when_unchecked: bool = False
    stop_gates_when_headless: bool = False


class Background(msgspec.Struct, frozen=True):
    enabled: bool = True
    minutes_between: Annotated[float, msgspec.Meta(ge=0, le=1440)] = DEFAULT_MINUTES
    keep_raw_days: Annotated[int, msgspec.Meta(ge=1, le=36_500)] = 14


class Judge(msgspec.Struct, frozen=True):
    enabled: bool = False
    backend: Literal["api", "claude"] = "api"
    model: ModelId = "claude-haiku-5-5"
    effort: Literal["none", "low", "medium", "high"] = "low"
    timeout_seconds: Annotated[float, msgspec.Meta(gt=0, le=600)] = 60


class Price(msgspec.Struct, frozen=True):
    """Dollars per million tokens."""

    input: Annotated[float, msgspec.Meta(gt=0, le=10_000)]
    output: Annotated[float, msgspec.Meta(gt=0, le=10_000)]


_LIST_PRICES = {
    "claude-haiku-5-5": Price(0.10, 0.50),
    "claude-sonnet-5-6": Price(2, 10),
    "claude-opus-5-6": Price(4, 20),
}


class Budget(msgspec.Struct, frozen=True):
    monthly_usd: Annotated[float, msgspec.Meta(ge=0, le=100_000)] = 1.0
    share_kept: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.2
    claude_calls_per_day: Annotated[int, msgspec.Meta(ge=0)] = 60
    prices: dict[str, Price] = {}

    @property
    def all_prices(self) -> dict[str, Price]:
        return _LIST_PRICES | self.prices


class Blocklist(msgspec.Struct, frozen=True):
    days: Annotated[int, msgspec.Meta(ge=1, le=365)] = 14
    max_quotes: Annotated[int, msgspec.Meta(ge=1, le=2_000)] = 200
    min_cluster_size: Annotated[int, msgspec.Meta(ge=1)] = 5
    auto_promote_days: Annotated[int, msgspec.Meta(ge=0, le=3_650)] = 7
    decay_days: Annotated[int, msgspec.Meta(ge=1, le=3_650)] = 28


class Digest(msgspec.Struct, frozen=True):
    headline: bool = True
    model: ModelId = "claude-sonnet-5-6"


class Evolution(msgspec.Struct, frozen=True):
    cadence: Literal["monthly", "weekly", "manual"] = "monthly"
    model: ModelId = "claude-opus-5-6"
    fallback_model: ModelId = "claude-sonnet-5-6"


class Project(msgspec.Struct, frozen=True):
    """What differs in one project."""

    feedback: dict[str, bool] = {}
    guards: dict[str, bool] = {}
    check_commands: tuple[Annotated[str, msgspec.Meta(min_length=1)], ...] = ()

    def __post_init__(self) -> None:
        if unknown := self.feedback.keys() - Feedback.__struct_fields__:
            raise ValueError(f"there is no switch `{min(unknown)}`; `beast switch` lists them")


class Config(msgspec.Struct, frozen=True):
    timezone: str | None = None
    check_commands: tuple[Annotated[str, msgspec.Meta(min_length=1)], ...] = ()
    exclude_projects: tuple[str, ...] = ()
    spirals: Spirals = Spirals()
    feedback: Feedback = Feedback()
    background: Background = Background()
    judge: Judge = Judge()
    budget: Budget = Budget()
    blocklist: Blocklist = Blocklist()
    digest: Digest = Digest()
    evolution: Evolution = Evolution()
    projects: dict[str, Project] = {}

    def __post_init__(self) -> None:
        folders = {f"exclude_projects[{index}]": each for index, each in enumerate(self.exclude_projects)}
        for key, folder in (folders | {f"projects.{each}": each for each in self.projects}).items():
            if re.search("[*?]", folder) or not re.search(r"[^\s/\\.]", folder):
                raise ValueError(f"`{key}` needs a folder's path or name, with no wildcard")
        if self.timezone is not None:
            import pytz  # type: ignore[import-untyped]

            if self.timezone not in pytz.all_timezones_set:
                raise ValueError("`timezone` needs a zone name such as Europe/Paris")

    def for_project(self, folder: str | None) -> "Config":
        """With that project's own switches and checks in force."""
        own = self.project(folder)
        return msgspec.structs.replace(
            self,
            feedback=msgspec.structs.replace(self.feedback, **own.feedback),
            check_commands=self.check_commands + own.check_commands,
            projects={},
        )

    def project(self, folder: str | None) -> Project:
        """Where one lies inside another, the inner one's settings win."""
        names = (
            name for name in sorted(self.projects, key=len) if is_within(folder or "", with_aliases([name]))
        )
        merged = Project()
        for own in map(self.projects.__getitem__, names if folder else ()):
            merged = Project(
                merged.feedback | own.feedback,
                merged.guards | own.guards,
                merged.check_commands + own.check_commands,
            )
        return merged

    @property
    def excluded_folders(self) -> list[str]:
        return with_aliases(list(self.exclude_projects))

    @property
    def zone(self) -> ZoneInfo | None:
        """None is this machine's, as `datetime` takes it."""
        return ZoneInfo(self.timezone) if self.timezone else None

    @property
    def detector_settings(self) -> DetectorSettings:
        spirals = self.spirals
        weights = msgspec.structs.asdict(spirals.weights)
        return DetectorSettings(
            self.check_commands, spirals.window, spirals.threshold, spirals.cooldown, weights
        )


def load_config(home: Home) -> Config:
    path = home.config
    if not path.exists():
        return Config()
    from beast_ledger.pipelines.core.saved_yaml.reading import BACKSLASH_REMEDY, read_yaml
    from beast_ledger.pipelines.core.saved_yaml.values import as_struct

    try:
        config = as_struct(read_yaml(path) or {}, Config, "the file")
    except ValueError as error:
        raise LedgerError(f"{path}: {error}. Correct it, or remove it to get the default.") from None
    commands = (each for own in config.projects.values() for each in own.check_commands)
    for text in (*config.exclude_projects, *config.check_commands, *config.projects, *commands):
        if re.search(_FROM_AN_ESCAPE, text.strip()):
            raise LedgerError(f"{path}: {text!r} holds a control character. {BACKSLASH_REMEDY}.")
    return config
