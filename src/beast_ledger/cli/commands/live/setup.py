"""`beast install`, `beast uninstall` and `beast doctor`."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

import click

from beast_ledger.cli import common
from beast_ledger.cli.output import fitted, say

if TYPE_CHECKING:
    from beast_ledger.integration.scopes import Scope
    from beast_ledger.integration.settings_file import SettingsFile
    from beast_ledger.pipelines.core.home import Home

_SCOPE = click.Choice(["user", "project", "local"])
_agent_option = click.option(
    "--agent",
    "agents",
    type=click.Choice(["claude-code", "codex", "gemini"], case_sensitive=False),
    multiple=True,
    help="Only this agent. Repeat it for more.",
)
_dry_run_option = click.option("--dry-run", is_flag=True, help="Show the change, and write nothing.")


@click.command()
@_agent_option
@click.option(
    "--scope",
    type=_SCOPE,
    default="user",
    show_default=True,
    help="Every project; this one; or this one, uncommitted.",
)
@click.option("--observe-only", is_flag=True, help="Record and score, but tell the agent nothing.")
@click.option("--statusline", is_flag=True, help="Add our status line, under any that you have.")
@click.option("--mcp", is_flag=True, help="Register the MCP server.")
@click.option("--skill", is_flag=True, help="Add the /behavior-audit skill.")
@click.option(
    "--git-hook",
    "has_git_hook",
    is_flag=True,
    help="Check the receipt before each push from this repository.",
)
@click.option(
    "--disable-legacy/--keep-legacy",
    default=None,
    help="What to do with beast-mode's and autohealth's hooks.",
)
@_dry_run_option
def install(
    agents: tuple[str, ...],
    scope: str,
    observe_only: bool,
    statusline: bool,
    mcp: bool,
    skill: bool,
    has_git_hook: bool,
    disable_legacy: bool | None,
    dry_run: bool,
) -> None:
    """Add the hooks, so that your agent gets feedback and keeps your guards as it works.

    In a terminal, it offers each agent that it finds. Elsewhere, with no --agent, it takes Claude Code.
    """
    from beast_ledger import LedgerError, git_hook
    from beast_ledger.integration import installer
    from beast_ledger.integration.clients import CLIENTS
    from beast_ledger.integration.scopes import find_scope, read_installs
    from beast_ledger.pipelines.outputs.snapshot import make_snapshot, publish_snapshot
    from beast_ledger.pipelines.refresh import refresh
    from beast_ledger.reports.live.wording import what_will_be_said

    context = common.context_for()
    if context.home.side:
        raise LedgerError(
            f"{context.home.root} holds the demo or other files, not your history. Unset BEAST_HOME."
        )
    pre_push = git_hook.hook_of(os.getcwd()) if has_git_hook else None
    places = [find_scope(scope, agent) for agent in dict.fromkeys(agents or _chosen_agents(scope, dry_run))]
    claude = next((each for each in places if each.agent == "claude-code"), None)
    if not claude and (statusline or mcp or skill):
        raise click.UsageError("--statusline, --mcp and --skill are for Claude Code.")
    wishes = installer.Wishes(
        observe_only, statusline, mcp, bool(claude and _settle_legacy(claude, disable_legacy, dry_run))
    )
    # This refuses a bad file before any other work.
    planned = [file for where in places for file in installer.plan_install(context.home, where, wishes)]
    if dry_run:
        _show_diffs(planned)
        _add_skill(context.home, claude, skill, dry_run)
        if pre_push:
            say(f"Would add the receipt to {pre_push[1]}")
        say(what_will_be_said(make_snapshot(context.home), str(context.home.constitution), observe_only))
        say("\nThis was a dry run. Installing also reads your history, to work out the drift.")
        return
    caveats = ["feedback is paused until `beast resume`."] if context.home.paused.exists() else []
    caveats += _caveats(context.home, claude, observe_only) if claude else []
    caveats += [
        f"{CLIENTS[each.agent].title} {note}" for each in places for note in CLIENTS[each.agent].notes
    ]
    installed = {each.agent for each in places} | {
        each.agent for each in read_installs(context.home).values()
    }
    caveats += [
        f"{each.title} is here too. `beast install --agent {each.name}` adds it."
        for each in CLIENTS.values()
        if each.name not in installed and each.folder.is_dir() and not (agents or sys.stdin.isatty())
    ]
    installer.prepare_home(context.home)
    with common.showing_progress(context) as context:
        refresh(context)
        snapshot = publish_snapshot(context.home)
    backups = []
    for where in places:
        planned = installer.plan_install(
            context.home, where, wishes
        )  # The client may have written meanwhile.
        backups += installer.apply_install(context.home, where, planned)
        for file in planned:
            say(f"{'Updated' if file.is_changed else 'Already up to date:'} {file.path}")
    _add_skill(context.home, claude, skill, dry_run)
    if pre_push:
        git_hook.install(context.home, *pre_push)
        say(f"Added the receipt to {pre_push[1]}. A finding now stops a push.")
    for backup in backups:
        say(f"Backed up to {backup}")
    if scope == "project":
        say("These entries hold paths of this machine. `--scope local` keeps them out of version control.")
    say(f"\n{what_will_be_said(snapshot, str(context.home.constitution), observe_only)}")
    for caveat in caveats:
        say(f"Note: {caveat}")
    say("\nStart a new session to begin. `beast doctor` checks the loop, and `beast uninstall` removes it.")


def _chosen_agents(scope: str, dry_run: bool) -> list[str]:
    from beast_ledger.integration.clients import CLIENTS

    found = [each for each in CLIENTS.values() if each.is_here]
    if not sys.stdin.isatty() or scope == "local" or all(each.name == "claude-code" for each in found):
        return ["claude-code"]
    chosen = [
        each.name
        for each in found
        if dry_run or click.confirm(f"Add the hooks to {each.title}?", default=True)
    ]
    if not chosen:
        raise click.Abort
    return chosen


def _add_skill(home: Home, scope: Scope | None, is_wanted: bool, dry_run: bool) -> None:
    """One that we added earlier is brought up to date, asked or not."""
    from beast_ledger.integration.skill import Skill

    if scope is None:
        return
    skill = Skill(home, scope)
    if is_wanted and skill.is_theirs:
        say(f"{skill.path} is your own, so it stays. Move it away to get ours.")
    elif (is_wanted or skill.is_ours) and not skill.is_current:
        if not dry_run:
            skill.write()
        say(f"{'Would write' if dry_run else 'Wrote'} {skill.path}, for /behavior-audit")


def _remove_skill(home: Home, scope: Scope, dry_run: bool) -> bool:
    from beast_ledger.integration.skill import Skill

    skill = Skill(home, scope)
    if not skill.is_ours:
        return False
    if not dry_run:
        skill.remove()
    say(f"{'Would remove' if dry_run else 'Removed'} {skill.path}")
    return True


def _caveats(home: Home, scope: Scope, observe_only: bool) -> list[str]:
    """What makes the agent hear more or less than this install alone would tell it."""
    from beast_ledger.integration import entries
    from beast_ledger.integration.scopes import SCOPES, find_scope
    from beast_ledger.integration.settings_file import SettingsFile

    caveats = []
    for path in dict.fromkeys(find_scope(name).settings for name in SCOPES):
        has_ours = path.is_file() and home.launcher.name.encode() in path.read_bytes()
        for hook in entries.our_hooks(SettingsFile(path))[:1] if has_ours else ():
            is_observing = entries.OBSERVE_ONLY in hook.command
            if path == scope.settings and is_observing and not observe_only:
                caveats.append("feedback was off here, and is now on. Add --observe-only to keep it off.")
            elif path != scope.settings and observe_only and not is_observing:
                caveats.append(f"{path} has our hooks too, and those do give feedback.")
    return caveats


def _settle_legacy(scope: Scope, choice: bool | None, dry_run: bool) -> bool:
    from beast_ledger.integration.entries import legacy_hooks
    from beast_ledger.integration.scopes import find_scope
    from beast_ledger.integration.settings_file import SettingsFile
    from beast_ledger.reports.shared.text import counted

    user = find_scope("user").settings
    if user != scope.settings and legacy_hooks(SettingsFile(user)):
        say(f"{user} runs legacy hooks. `beast install --disable-legacy` switches those off.")
    found = legacy_hooks(SettingsFile(scope.settings))
    if not found or choice is not None:
        return bool(choice)
    say(f"Found {counted(len(found), 'legacy hook')} of beast-mode or autohealth, which do the same job.")
    if sys.stdin.isatty() and not dry_run:
        return click.confirm(
            "Switch them off? Their files stay, and your settings are backed up", default=True
        )
    say("They stay on. Pass --disable-legacy to switch them off.")
    return False


def _show_diffs(planned: list[SettingsFile]) -> None:
    from beast_ledger.reports.shared.text import printable

    for file in planned:
        click.echo(printable(file.diff() if file.is_changed else f"{file.path} needs no change.") + "\n")


@click.command()
@_agent_option
@click.option("--scope", type=_SCOPE, help="Only this scope. By default, wherever it is installed.")
@_dry_run_option
def uninstall(agents: tuple[str, ...], scope: str | None, dry_run: bool) -> None:
    """Remove our skill, our git hooks and our entries in your agents' settings. Your data stays."""
    from beast_ledger import LedgerError, git_hook
    from beast_ledger.integration import installer
    from beast_ledger.integration.plugin import enabled_plugin
    from beast_ledger.integration.scopes import find_scope, scopes_to_search
    from beast_ledger.pipelines.core.home import Home

    home = Home.from_environment()
    refusals, has_found = [], False
    for hook in [] if scope or agents else git_hook.uninstall(home, dry_run):
        say(f"{'Would remove' if dry_run else 'Removed'} the receipt from {hook}")
        has_found = True
    for where in scopes_to_search(home):
        is_in_scope = not scope or (
            (scope != "local" or where.agent == "claude-code")
            and where.settings.resolve() == find_scope(scope, where.agent).settings.resolve()
        )
        if not is_in_scope or (agents and where.agent not in agents):
            continue
        has_found |= _remove_skill(home, where, dry_run)
        try:
            planned = installer.plan_uninstall(home, where)
            has_found |= bool(planned)
            if dry_run:
                _show_diffs(planned)
            else:
                _remove(home, where, planned)
        except LedgerError as error:  # One bad file must not keep us in the others.
            refusals.append(str(error))
    if refusals:
        raise LedgerError("\n".join(refusals))
    say(f"Your data stays in {home.root}." if has_found else "Nothing of ours is installed.")
    if (key := enabled_plugin()) and (not agents or "claude-code" in agents):
        say(f"The plugin stays on. `claude plugin uninstall {key}` removes it.")


def _remove(home: Home, scope: Scope, planned: list[SettingsFile]) -> None:
    from beast_ledger.integration.installer import apply_uninstall

    apply_uninstall(home, scope, planned)
    for file in planned:
        say(f"Removed our entries from {file.path}")


@click.command()
@common.json_option
def doctor(as_json: bool) -> None:
    """Check each link of the live loop. Exits 1 if one is broken."""
    from beast_ledger.integration.doctor import examine
    from beast_ledger.pipelines.core.home import Home
    from beast_ledger.reports.shared.text import printable

    links = examine(Home.from_environment())
    if as_json:
        common.echo_json([link._asdict() for link in links])
    else:
        for link in links:
            state = click.style(
                f"{link.state:<7}", fg={"ok": "green", "note": "yellow", "broken": "red"}[link.state]
            )
            line = printable(f"{'':7}{link.name:<8}  {link.found} {link.fix}".rstrip())
            click.echo(state + fitted(line)[7:])
    sys.exit(any(link.state == "broken" for link in links))
