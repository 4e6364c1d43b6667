"""Changes in plain words. With `is_public`, they hold no project name, path or other private text."""

import re
from typing import NamedTuple

from beast_ledger.models.changes.effects import Effect, Level
from beast_ledger.models.changes.events import Event
from beast_ledger.models.changes.series import Scale
from beast_ledger.models.transcript.projects import short_names
from beast_ledger.reports.changes.model import Change, Changes, Verdict
from beast_ledger.reports.shared.text import TRY_DEMO, counted, day_name, day_span, one_line
from beast_ledger.reports.shared.wording import DIMENSIONS, FINDINGS


class Metric(NamedTuple):
    label: str
    counted_over: str
    scale: Scale = Scale.SHARE
    is_rise_bad: bool | None = True


METRICS = {name: Metric(label, FINDINGS[name].chances) for name, label in DIMENSIONS.items()} | {
    "corrections": Metric("Corrections", "prompts after a session's first"),
    "rework_loops": Metric("Rework loops", "answered turns before a session's last"),
    "spirals": Metric("Spirals", "turns with tool calls"),
    "reads_per_edit": Metric("Reads per edit", "edits", Scale.ODDS, is_rise_bad=False),
    "unread_edits": Metric("Edits to unread files", "turns with edits"),
    "interruptions": Metric("Interruptions", "answered turns"),
    "tool_errors": Metric("Tool errors", "tool calls"),
    "tokens_per_turn": Metric("Tokens per turn", "finished turns", Scale.LOG, is_rise_bad=None),
}
METHOD = (
    "Sessions are compared only with others of the same project, agent and scoring method. However often you "
    "look, the chance of ever seeing a false change is at most one in ten. "
    "Intervals are 95% and not adjusted, so one in twenty misses. "
    "Levels are weighted by session, so they differ a little from pooled rates. "
    "What coincides with a change may not be its cause."
)
MIX_SHIFT = "the pooled figure moved, but so did the mix of projects or agents"
_EVENTS = {
    "model": "the model {}",
    "client_version": "client version {}",
    "constitution": "Constitution {}",
    "rule_file": "a change to {}",
}
_PRIVATE_EVENTS = {"constitution": "a new Constitution", "rule_file": "a change to a rule file"}
_PLAIN_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,59}")
_HOSTED_MODEL = re.compile(r"claude-(?:opus|sonnet|haiku|[0-9])(?:[-.](?:opus|sonnet|haiku|[0-9]{1,8})){0,5}")


def metric_of(name: str) -> Metric:
    """Any that is not ours is a judged or imported dimension."""
    plain = name if _PLAIN_NAME.fullmatch(name) else "other"
    return METRICS.get(name) or Metric(f"{plain.replace('_', ' ').capitalize()} faults", "scored turns")


def name_of(name: str, is_public: bool = False) -> str:
    """A model's name can be a file's path, or hold a cloud account's number."""
    if not is_public:
        return one_line(name, 60)
    if all(map(_PLAIN_NAME.fullmatch, name.split(" to ", 1))):
        return name
    return hosted[0] if (hosted := _HOSTED_MODEL.search(name)) else "(name withheld)"


def amount(name: str, value: float) -> str:
    scale = metric_of(name).scale
    if scale is Scale.SHARE:
        return f"{_points(value)}%"
    if scale is Scale.ODDS:
        return ">999" if value > 999 else f"{value:.{1 if value >= 1 else 2}f}"
    return f"{value:,.0f}"


def _points(share: float, sign: str = "") -> str:
    return f"{100 * share:{sign}.{1 if 0 < abs(share) < 0.0995 else 0}f}"


def how_much(name: str, effect: Change | Effect) -> str:
    """With its interval: in points for a share, and otherwise as a ratio."""
    if metric_of(name).scale is Scale.SHARE:
        value, low, high = (_points(each, "+") for each in vars(effect.difference).values())
        return f"{value} points ({low} to {high})"
    if effect.ratio:
        return "×{value:.2f} ({low:.2f} to {high:.2f})".format_map(vars(effect.ratio))
    return "{value:+.2f} ({low:+.2f} to {high:+.2f})".format_map(vars(effect.difference))


def counts(name: str, level: Level) -> str:
    metric = metric_of(name)
    link = {Scale.SHARE: "of", Scale.ODDS: "reads to", Scale.LOG: "output tokens in"}[metric.scale]
    sessions = counted(level.sessions, "session")
    return f"{level.count:,} {link} {level.total:,} {metric.counted_over}, in {sessions}"


def headline(change: Change, is_public: bool = False) -> str:
    name = change.metric
    before, after = (amount(name, level.value) for level in (change.before, change.after))
    words = (
        f"{metric_of(name).label} {'rose' if change.direction == 'up' else 'fell'} from {before} to {after}"
    )
    if change.project is not None:
        project = short_names([change.project])[change.project]
        words += " in one project" if is_public or not project else f" in {name_of(project)}"
    if change.day:
        return f"{words} {'around' if change.earliest_day else 'at'} {day_name(change.day)}"
    return f"{words} between {' and '.join(name_of(group, is_public) for group in change.groups or ())}"


def _event(event: Event, is_public: bool) -> str:
    private = _PRIVATE_EVENTS.get(event.kind) if is_public else None
    return f"{private or _EVENTS[event.kind].format(name_of(event.name, is_public))} ({day_name(event.day)})"


def sentence(change: Change) -> str:
    """One line, with the nearest event of each kind."""
    nearest = {event.kind: event for event in reversed(change.coincides_with)}
    events = " and ".join(_event(event, False) for event in reversed(nearest.values()))
    coincidence = f" It coincides with {events}." if events else ""
    return f"{headline(change)}: {how_much(change.metric, change)}.{coincidence}"


def details(change: Change, is_public: bool = False) -> list[tuple[str, str]]:
    chance = "< 0.001" if change.p_value < 0.001 else f"= {change.p_value:.2g}"
    lines = [("Size", f"{how_much(change.metric, change)}; adjusted p {chance}")]
    if change.earliest_day and change.latest_day:
        lines.append(("When", day_span(change.earliest_day, change.latest_day)))
    lines += [
        ("Before", counts(change.metric, change.before)),
        ("After", counts(change.metric, change.after)),
    ]
    if change.day:
        events = dict.fromkeys(_event(event, is_public) for event in change.coincides_with)
        nothing = "no new model, client version, Constitution or rule file that is on record"
        lines.append(("Coincides with", "; ".join(events) or nothing))
    return lines


def judgement(change: Change) -> str:
    return {True: "Worse", False: "Better", None: "Changed"}[change.is_worse]


def could_have_seen(verdict: Verdict) -> str:
    if verdict.status == "changed" or not verdict.is_tested:
        return ""
    is_share = metric_of(verdict.metric).scale is Scale.SHARE
    sizes = [
        f"{sign}{_points(abs(size)) if is_share else amount(verdict.metric, abs(size))}"
        for sign, size in (("+", verdict.smallest_rise), ("-", verdict.smallest_fall))
        if size is not None
    ]
    return f"{' or '.join(sizes)}{' points' * is_share}" if sizes else "nothing for sure"


def caveats(verdict: Verdict) -> list[str]:
    methods = f"{verdict.baselines} scoring methods, kept apart"
    return [MIX_SHIFT] * verdict.is_mix_shift + [methods] * (verdict.baselines > 1)


def status(verdict: Verdict) -> str:
    unsure = "can't tell" if verdict.is_tested else "not enough data"
    return {"changed": "changed", "no_change": "no large change"}.get(verdict.status, unsure)


def result(verdict: Verdict) -> str:
    return "; ".join([status(verdict), *caveats(verdict)])


def summary(found: Changes) -> str:
    if not found.first_day or not found.last_day:
        return f"Not enough data: there are no turns to compare. {TRY_DEMO}"
    span = day_span(found.first_day, found.last_day)
    tested = {verdict.metric for verdict in found.metrics if verdict.is_tested}
    if found.compared in ("model", "version") and len(found.groups) < 2:
        return f"Not enough data, {span}: it takes two {found.compared}s with a few sessions each."
    how = {"time": "", "split": f" at {day_name(found.split or found.first_day)}"}.get(
        found.compared, f" between {found.compared}s"
    )
    if not tested:
        return f"Not enough data{how}, {span}: it takes about 8 days of use a side, in the same projects."
    metrics = counted(len(tested), "metric")
    unsure = {verdict.metric for verdict in found.metrics if verdict.status == "not_enough_data"} & tested
    unsure -= {change.metric for change in found.changes}
    if unsure == tested:
        return f"Can't tell{how} in {metrics}, {span}: there is too little to go on."
    count = counted(len(found.changes), "change") if found.changes else "Nothing found"
    return f"{count}{how} in {metrics}, {span}." + f" Can't tell for {len(unsure):,}." * bool(unsure)


def notes(found: Changes, is_public: bool = False) -> list[str]:
    left_out = ", ".join(name_of(name, is_public) for name in found.groups_left_out[:10])
    return [f"Left out, as too little used or too old: {left_out}."] * bool(left_out) + [
        "“Could have seen” is the smallest change that would usually be found. “Can't tell” means that a "
        f"large one could have been missed, or that there is only a hint of one. {METHOD}"
    ] * bool(found.metrics)
