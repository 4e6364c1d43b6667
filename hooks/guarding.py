"""Holds a call, or the turn that is ending, against the guards that apply where it happens."""

from __future__ import annotations

import os

from beast_ledger.hooks import files
from beast_ledger.hooks.repositories import branch_of, checkout_of, is_excluded
from beast_ledger.models.check_language.deeds import Surroundings, deeds_of, normal_path, resolved
from beast_ledger.models.live.guards import Guard, Watch, comes_up, firings_in, is_at_a_stop
from beast_ledger.models.transcript.tools import parts_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from beast_ledger.hooks.files import Row
    from beast_ledger.hooks.run import HookRun
    from beast_ledger.hooks.turns import Record
    from beast_ledger.models.check_language.deeds import Deed
    from beast_ledger.models.live.guards import Firing
    from beast_ledger.models.transcript.turn import Call

_LARGEST_FILE = 2 * 1024 * 1024
_MOST_PLACES = 4
ALLOWED_SECONDS = 900


class Disk(Surroundings):
    def branch_in(self, folder: str) -> str | None:
        return branch_of(folder)

    def exists(self, path: str, call: Call) -> bool:
        return os.path.lexists(f"{self.root}/{path}")

    def text_of(self, path: str) -> str | None:
        path = f"{self.root}/{path}"
        try:
            is_readable = os.path.isfile(path) and os.path.getsize(path) < _LARGEST_FILE
            return files.read_bytes(path).decode("utf-8", "replace") if is_readable else None
        except OSError:
            return None


def guards_at(snapshot: Row, place: str) -> Iterator[tuple[Guard, str]]:
    """Those in force in a folder, each with the root that its paths start from."""
    from beast_ledger.hooks.snapshot import for_place

    switched = for_place(snapshot, place).get("guard_switches", {})
    checkout = checkout_of(place)
    is_within: dict[str, bool] = {}
    for data in snapshot.get("guards", ()):
        if project := data["project"]:
            if project not in is_within:
                is_within[project] = is_excluded(place, data["folders"])
            if not is_within[project]:
                continue
        if switched.get(data["id"], data["enabled"]):
            own = [each for each in data["folders"] if f"{place}/".startswith(f"{each}/")]
            is_below = own and len(own[0]) >= len(checkout or "")  # A part of a repository, or none.
            yield Guard.from_data(data), own[0] if is_below else checkout or ""


def _places(call: Call) -> list[str]:
    """Where it acts. A call may reach into another repository than the session's."""
    start = normal_path(call.cwd)
    places = [start]
    for part in parts_of(call):
        if part.kind == "shell":
            from beast_ledger.models.reading.commands import effects_of_call

            places += (resolved(effect.folder, start) for effect in effects_of_call(part) if effect.folder)
        elif part.path:
            places.append(os.path.dirname(resolved(part.path, start)))
    by_checkout: dict[str | None, str] = {}
    for place in map(os.path.expanduser, dict.fromkeys(places)):
        by_checkout.setdefault(checkout_of(place), place)
    return list(by_checkout.values())[:_MOST_PLACES]


def about_to_happen(
    snapshot: Row, call: Call, folder: str
) -> Iterator[tuple[Guard, Surroundings, list[Deed]]]:
    """Each guard that applies, with what the call would do in its project. `folder` is the session's."""
    check_commands = tuple(snapshot["detectors"]["check_commands"])
    known: dict[tuple[str, bool], tuple[Surroundings, list[Deed]]] = {}
    for place in _places(call):
        for guard, root in guards_at(snapshot, place):
            key = (root or folder, guard.project is None)
            if key not in known:
                around = Disk(key[0], check_commands, is_everywhere=key[1])
                known[key] = around, deeds_of(call, around)
            yield guard, *known[key]


def at_call(run: HookRun, snapshot: Row, call: Call) -> bool:
    """Says what fires. True if a later call may rest on this one."""
    fired: dict[str, Firing] = {}
    is_needed_later = False
    for guard, around, deeds in about_to_happen(snapshot, call, run.folder):
        firing = Watch(guard).at_call(deeds) if guard.id not in fired and comes_up(guard, deeds) else None
        if firing and firing.check.before:
            firing = _with_history(run, guard, around, deeds)
        if firing := firing and _weighed(run, firing):
            fired[guard.id] = firing
        is_needed_later = is_needed_later or _may_be_required(guard, deeds)
    is_denied = any(each.action == "deny" for each in fired.values())
    for firing in fired.values():
        if firing.action == "deny" or not is_denied:
            announce(run, firing)
    return is_needed_later


def _may_be_required(guard: Guard, deeds: list[Deed]) -> bool:
    """The next call of the same message may rest on it, and comes before the batch is recorded."""
    needs = [action.subject.split()[0] for check in guard.checks if check.before for action in check.require]
    is_an_edit = any(action.verb == "edit" for check in guard.checks for action in check.require)
    return bool(needs) and any(
        deed.kinds
        or deed.reads
        or (deed.edits and is_an_edit)
        or any(name in deed.call.command or name == deed.call.tool for name in needs)
        for deed in deeds
    )


def _with_history(run: HookRun, guard: Guard, now: Surroundings, deeds: list[Deed]) -> Firing | None:
    from beast_ledger.hooks.turns import widening

    around, firing = Surroundings(now.root, now.check_commands, now.is_everywhere), None
    for record in widening(run, has_old_looks=_may_need_a_look(guard)):
        watch = Watch(guard, record.knows_the_start)
        record.turns[0].events.clear()  # `knows_the_start` has said so.
        for turn in record.turns:
            list(firings_in(turn, [watch], around))
        firing = watch.at_call(deeds)
        if not watch.needs_more:
            break
    return firing


def _may_need_a_look(guard: Guard) -> bool:
    return any(action.verb != "check" for check in guard.checks for action in check.require)


def _with_the_prompt(run: HookRun, has_old_looks: bool = False) -> Record:
    from beast_ledger.hooks.turns import widening

    for record in widening(run, has_old_looks=has_old_looks):
        if record.has_the_prompt:
            break
    return record


def _weighed(run: HookRun, firing: Firing) -> Firing | None:
    if not firing.can_be_waived:
        return firing
    from beast_ledger.hooks.turns import whole_record, with_expansion
    from beast_ledger.models.check_language.waivers import Words

    words, record = Words(), whole_record(run) if firing.check.unless_asked else _with_the_prompt(run)
    for turn in with_expansion(run, record.turns):
        words.hear(turn)
    return firing.weighed(words)


def at_stop(run: HookRun, snapshot: Row, reply: str) -> Iterator[Firing]:
    guards = [each for each in guards_at(snapshot, run.text("cwd")) if any(map(is_at_a_stop, each[0].checks))]
    needs_looks = any(_may_need_a_look(guard) for guard, _ in guards)
    calls = _with_the_prompt(run, needs_looks).turns[-1].calls if guards else []
    for guard, root in guards:
        around = Surroundings(
            root or run.folder, tuple(snapshot["detectors"]["check_commands"]), not guard.project
        )
        firing = Watch(guard).at_stop([deed for call in calls for deed in deeds_of(call, around)], reply)
        if firing := firing and _weighed(run, firing):
            yield firing


def announce(run: HookRun, firing: Firing) -> None:
    from beast_ledger.models.live import nudges
    from beast_ledger.models.text.redaction import redact
    from beast_ledger.models.transcript.excerpts import one_line

    guard, call = firing.guard, firing.finding.call
    evidence = [f"Your rule: {guard.rule}", f"Its check: {firing.check}"]
    evidence += [f"The call: {one_line(redact(call.command or call.path or call.tool), 300)}"] if call else []
    kind = f"guard:{firing.action}:{guard.id}"
    action = way = firing.action
    if action == "ask" and not run.client.can_ask:
        way, action = (
            ("allowed", "tell")
            if files.take_marker(run.home, allowance(guard.id), ALLOWED_SECONDS)
            else ("unasked", "deny")
        )
    run.say(kind, *nudges.guard(firing, way), evidence, call.id if call else None, action)


def allowance(guard_id: str) -> str:
    """The marker that `beast guard allow` leaves."""
    return f"allowed.{guard_id}"
