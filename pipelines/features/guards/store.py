"""The guards in force. The journal keeps each version that was good, or that the user accepted."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from beast_ledger import LedgerError
from beast_ledger.hooks.exclusion import hashed
from beast_ledger.hooks.repositories import checkout_of, is_excluded, project_of, with_aliases
from beast_ledger.models.check_language.check import Check
from beast_ledger.models.live.clearing import TEAM_FILE
from beast_ledger.models.live.guards import ACTIONS, Guard, is_at_a_stop
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.core.locks import locked
from beast_ledger.pipelines.core.saved_yaml.config_edit import editing
from beast_ledger.pipelines.core.saved_yaml.reading import read_bytes
from beast_ledger.pipelines.features.guards.guard_file import HEADER, MOST_GUARDS, new_id, read_guards

STREAM = "guards"


class TeamFile(NamedTuple):
    path: Path
    project: str

    @classmethod
    def around(cls, folder: str) -> "TeamFile":
        top = checkout_of(folder) or folder
        return cls(Path(top, TEAM_FILE), project_of(top))

    @property
    def digest(self) -> str | None:
        return hashed(read_bytes(self.path).decode("latin-1")) if self.path.is_file() else None

    def is_accepted(self, home: Home) -> bool:
        return bool(self.digest == _versions(home).get(self.project, {}).get("digest"))


def _versions(home: Home) -> dict[str | None, dict[str, Any]]:
    """The latest of each file, by its project. The home's has None."""
    return {row.body["project"]: row.body for row in journal.read(home.main, STREAM)}


def _record(home: Home, project: str | None, digest: str | None, guards: Sequence[Guard]) -> None:
    body = {"project": project, "digest": digest, "guards": [guard.as_data() for guard in guards]}
    if _versions(home).get(project, body | {"guards": []}) != body:
        journal.append(home.main, STREAM, journal.new_row("guards_in_force", **body))


def _own(home: Home) -> tuple[list[Guard], str | None]:
    """The home's guards or, with what is wrong, the last that were good."""
    try:
        return read_guards(home.main.guards), None
    except LedgerError as error:
        last = _versions(home).get(None, {}).get("guards", [])
        return list(map(Guard.from_data, last)), f"{error} The last good guards stay in force."


def keep_good_version(home: Home) -> None:
    _record(home, None, None, _own(home)[0])


def all_guards(home: Home) -> list[Guard]:
    teams = (body["guards"] for project, body in _versions(home).items() if project)
    return _own(home)[0] + [Guard.from_data(data) for guards in teams for data in guards]


def applies_to(guard: Guard, folder: str) -> bool:
    return not guard.project or is_excluded(folder, with_aliases([guard.project]))


def guards_in_force(context: Context, project: str | None = None) -> list[Guard]:
    """Those that are on: in one project, or anywhere."""
    switched = context.config.project(project).guards
    guards = (guard for guard in all_guards(context.home) if not project or applies_to(guard, project))
    return [guard for guard in guards if switched.get(guard.id, guard.is_on)]


def find_guard(home: Home, name: str, folder: str) -> Guard:
    """By its id, the start of that, or its rule. Of teams' guards with one id, this project's."""
    guards = sorted(all_guards(home), key=lambda guard: not applies_to(guard, folder))
    exact = [guard for guard in guards if name.lower() in (guard.id, guard.rule.lower())]
    close = [guard for guard in guards if name and guard.id.startswith(name.lower())]
    if exact or len(close) == 1:
        return (exact or close)[0]
    which = (
        f"`{name}` could be {' or '.join(each.id for each in close[:4])}"
        if close
        else f"There is no guard `{name}`"
    )
    raise LedgerError(f"{which}. `beast guard list` shows their ids.")


def added_at(home: Home, guard: Guard) -> float | None:
    """Since when it has been in its file without a break."""
    since, key = None, guard.project if guard.id.startswith("team.") else None
    for row in journal.read(home.main, STREAM):
        if row.body["project"] == key:
            since = (since or row.at) if any(data["id"] == guard.id for data in row.body["guards"]) else None
    return since


def drafts_of(
    home: Home, rules: Mapping[str, Sequence[Check]], action: str, project: str | None, is_shared: bool
) -> list[Guard]:
    """The guards as `add_guard` would leave them."""
    prefix = "team." * is_shared
    held = [each for each in all_guards(home) if each.id.startswith("team.") == is_shared]
    held = [each for each in held if not is_shared or each.project == project]
    drafts: list[Guard] = []
    for rule, checks in rules.items():
        if same := next((each for each in held if _is_same(each, checks, project)), None):
            drafts.append(Guard(same.id, same.rule, _firmer(action, same), checks, project))
        else:
            name = new_id(rule, [each.id.removeprefix(prefix) for each in (*held, *drafts)])
            drafts.append(Guard(prefix + name, rule, action, checks, project))
    return drafts


def _is_same(guard: Guard, checks: Sequence[Check], project: str | None) -> bool:
    return set(guard.checks) == set(checks) and guard.project == project


def _firmer(action: str, guard: Guard) -> str:
    return max(action, guard.action, key=ACTIONS.index)


def add_guard(
    home: Home,
    rule: str,
    checks: Sequence[Check],
    action: str,
    project: str | None,
    team: TeamFile | None = None,
) -> Guard:
    """The same checks again give the guard that is there, with the firmer action."""
    home.main.create()
    path, team_of = (team.path, team.project) if team else (home.main.guards, None)
    with locked(home.main.root / "guards.lock"):
        was_accepted = team and team.is_accepted(home)
        guards, project = read_guards(path, team_of), team_of or project
        same = [n for n, each in enumerate(guards) if _is_same(each, checks, project)]
        if not same and len(guards) >= MOST_GUARDS:
            raise LedgerError(f"{path} already has {MOST_GUARDS} guards. Remove some.")
        with editing(path, [], HEADER) as entries:
            if same:
                entries[same[0]]["action"] = _firmer(action, guards[same[0]])
                entries[same[0]].pop("enabled", None)
            else:
                name = new_id(rule, [each.id.removeprefix("team.") for each in guards])
                data = Guard(name, rule, action, checks, None if team else project).as_data()
                entries.append({key: value for key, value in data.items() if value and key != "enabled"})
        guards = read_guards(path, team_of)
        if team:
            os.chmod(path, 0o644)
            if was_accepted:  # Or to add one would accept the rest unread.
                _record(home, team_of, team.digest, guards)
    return guards[same[0] if same else -1]


def change_guard(home: Home, guard: Guard, is_on: bool | None) -> None:
    """Of the home's file. None removes it."""
    with locked(home.main.root / "guards.lock"):
        ids = [each.id for each in read_guards(home.main.guards)]
        with editing(home.main.guards, [], HEADER) as entries:
            for entry, name in zip(entries, ids, strict=True):
                entry.setdefault("id", name)  # One that was made up may depend on those before it.
            if is_on is None:
                del entries[ids.index(guard.id)]
            else:
                entries[ids.index(guard.id)]["enabled"] = is_on


def accept(home: Home, team: TeamFile, digest: str | None, guards: Sequence[Guard]) -> None:
    home.main.create()
    _record(home, team.project, digest, guards)


def problems(home: Home, folder: str) -> list[str]:
    """With the home's file, and with the team's in each repository that we know of."""
    found = [problem] if (problem := _own(home)[1]) else []
    here = TeamFile.around(folder)
    others = (
        TeamFile.around(each)
        for each in _versions(home)
        if each and each != here.project and os.path.isdir(each)
    )
    for team in (here, *others):
        try:
            if not team.is_accepted(home):
                read_guards(team.path, team.project)
                is_known = _versions(home).get(team.project, {}).get("digest")
                state = (
                    "has changed, and the version that you accepted holds" if is_known else "is not in force"
                )
                found.append(f"{team.path} {state}. Read it with `beast guard accept`, in that folder.")
        except LedgerError as error:
            found.append(f"{error} Any guards that you accepted there stay in force.")
    return found


def guards_part(home: Home) -> dict[str, Any]:
    """For the snapshot."""
    guards = all_guards(home)
    return {
        "guards": [
            each.as_data() | {"folders": with_aliases([each.project] if each.project else [])}
            for each in guards
        ],
        "has_stop_guards": any(is_at_a_stop(check) for guard in guards for check in guard.checks),
        "accepted_guards": {project: body["digest"] for project, body in _versions(home).items() if project},
        "guard_problem": _own(home)[1],
    }
