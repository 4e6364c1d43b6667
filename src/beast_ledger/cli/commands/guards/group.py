"""The group, and the commands for guards that exist."""

from __future__ import annotations

import os
import shutil
from typing import TYPE_CHECKING

import click

from beast_ledger.cli import common
from beast_ledger.cli.commands.guards.adding import accept, add, backtested, put_in_force
from beast_ledger.cli.output import say, warn

if TYPE_CHECKING:
    from beast_ledger.pipelines.core.context import Context

_here_option = click.option("--project", "is_local", is_flag=True, help="Only in this project.")


@click.group(invoke_without_command=True, commands=[add, accept])
@common.json_option
@click.pass_context
def guard(context: click.Context, as_json: bool) -> None:
    """Stop the agent doing something again: your own rules, enforced as it works.

    A guard stops accidents. It is no sandbox.
    """
    if context.invoked_subcommand is None:
        context.invoke(list_guards, as_json=as_json)


@guard.command("list")
@common.json_option
def list_guards(as_json: bool) -> None:
    """Show each guard, how often it fired, and whether it helped."""
    import msgspec

    from beast_ledger.cli.fresh import fresh_ledger
    from beast_ledger.pipelines.features.guards import store
    from beast_ledger.pipelines.features.lessons.helped import guard_effects
    from beast_ledger.reports.guards.wording import effect_sentence, guard_lines

    context = common.context_for()
    guards, found = store.all_guards(context.home), {}
    if guards:
        with fresh_ledger(context) as connection:
            found = guard_effects(context, connection, guards)
    states = [
        context.config.project(each.project or os.getcwd()).guards.get(each.id, each.is_on) for each in guards
    ]
    if as_json:
        common.echo_json(
            [
                each.as_data() | {"enabled": is_on} | msgspec.to_builtins(found[each.id])
                for each, is_on in zip(guards, states, strict=True)
            ]
        )
    elif guards:
        blocks = (
            "\n".join([*guard_lines(each, is_on), f"  So far    {effect_sentence(found[each.id])}"])
            for each, is_on in zip(guards, states, strict=True)
        )
        say("\n\n".join(blocks))
    else:
        say('No guards yet. Try `beast guard add "never commit to main"`, or `beast lessons`.')
    for problem in store.problems(context.home, os.getcwd()):
        warn(problem)


@guard.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="[ID | RULE | COMMAND]", nargs=-1)
@click.option("--edit", "path", metavar="FILE", help="Try an edit of this file.")
@common.json_option
def test(words: tuple[str, ...], path: str | None, as_json: bool) -> None:
    """Backtest your guards or a new rule, or see what they would do to a command. Nothing is run."""
    from beast_ledger.models.live.guards import Guard
    from beast_ledger.models.rules.typed import compile_sentence
    from beast_ledger.pipelines.features.guards import store

    context, text = common.context_for(), " ".join(words)
    held = store.all_guards(context.home)
    guards = [each for each in held if text.lower() in ("", each.id, each.rule.lower())]
    guards = guards or [each for each in held if "-" in text and each.id.startswith(text.lower())]
    try:
        if not guards and (checks := compile_sentence(text)):
            guards = [Guard("not added", text, "tell", checks, None)]
    except ValueError as error:
        raise click.UsageError(f"{error}.") from None
    if path or (text and not guards):
        _try_call(context, text, path, as_json)
        return
    found = backtested(context, guards, as_json, examples=10 if text else 3)
    if as_json:
        common.echo_json([each.as_data() | {"backtest": found[each.id]} for each in guards])
    elif not guards:
        say('No guards yet. Try `beast guard test "never commit to main"`.')


def _try_call(context: Context, command: str, path: str | None, as_json: bool) -> None:
    from beast_ledger.hooks.guarding import about_to_happen
    from beast_ledger.hooks.snapshot import for_place
    from beast_ledger.models.live.guards import Watch
    from beast_ledger.models.transcript.tools import kind_of
    from beast_ledger.models.transcript.turn import Call
    from beast_ledger.pipelines.outputs.snapshot import make_snapshot

    tool, folder = "Edit" if path else "Bash", os.getcwd()
    given: dict[str, object] = {"file_path": os.path.abspath(path)} if path else {"command": command}
    call = Call("", 0, "", None, tool, kind_of(tool), given, "", "unknown", "", "", 0, None, folder)
    met = about_to_happen(for_place(make_snapshot(context.home.main), folder), call, folder)
    fired = {each.id: firing for each, _, deeds in met if (firing := Watch(each).at_call(deeds))}
    if as_json:
        common.echo_json([each.guard.as_data() | {"reason": each.finding.reason} for each in fired.values()])
    elif not fired:
        say(f"No guard would fire here on the {'edit of' if path else 'command'} `{path or command}`.")
        if not path and not shutil.which("".join(command.split()[:1])):
            say("If that is a rule, it could not be compiled: `beast guard add` gives a template for it.")
    for name, firing in () if as_json else fired.items():
        unless = " (unless that was done first)" * bool(firing.check.require)
        say(f"{firing.action}  {name}: {firing.guard.rule}{unless}")


def _switch(name: str, is_local: bool, is_on: bool) -> None:
    from beast_ledger.pipelines.core.saved_yaml.config_edit import set_values
    from beast_ledger.pipelines.features.guards import store

    context = common.context_for()
    found = store.find_guard(context.home, name, os.getcwd())
    here = found.project or store.TeamFile.around(os.getcwd()).project
    is_local |= found.id.startswith("team.")
    if not is_local:
        store.change_guard(context.home, found, is_on)
    if is_local or found.id in context.config.project(here).guards:
        set_values(context.home, "projects", here, "guards", **{found.id: is_on})
    put_in_force(context, [found] * is_on)
    say(f"{found.id} is {'on' if is_on else 'off'}{f' for you in {here}' * is_local}.")


@guard.command()
@click.argument("name", metavar="ID")
@_here_option
def off(name: str, is_local: bool) -> None:
    """Switch a guard off, and keep it."""
    _switch(name, is_local, is_on=False)


@guard.command()
@click.argument("name", metavar="ID")
@_here_option
def on(name: str, is_local: bool) -> None:
    """Switch a guard on again."""
    _switch(name, is_local, is_on=True)


@guard.command()
@click.argument("name", metavar="ID")
@click.option("--yes", is_flag=True, hidden=True, expose_value=False)
def remove(name: str) -> None:
    """Delete a guard."""
    from beast_ledger import LedgerError
    from beast_ledger.pipelines.core.saved_yaml.config_edit import editing
    from beast_ledger.pipelines.features.guards import store

    context = common.context_for()
    found = store.find_guard(context.home, name, os.getcwd())
    if found.id.startswith("team."):
        raise LedgerError(
            f"That guard is your team's. `beast guard off {found.id}` stops it for you. Or take it out of "
            ".beast-guards.yaml, and run `beast guard accept`."
        )
    store.change_guard(context.home, found, None)
    if places := [name for name, own in context.config.projects.items() if found.id in own.guards]:
        with editing(context.home.config, {}) as values:  # Or a later guard of that name would start off.
            for place in places:
                values["projects"][place]["guards"].pop(found.id, None)
    put_in_force(context, [])
    say(f"Removed {found.id}: {found.rule}")


@guard.command()
@click.argument("name", metavar="ID")
def allow(name: str) -> None:
    """Let one call past a guard that asks. It is for Codex and Gemini CLI, where we cannot ask you."""
    from beast_ledger import LedgerError
    from beast_ledger.hooks.files import touch_marker
    from beast_ledger.hooks.guarding import ALLOWED_SECONDS, allowance
    from beast_ledger.pipelines.features.guards.store import find_guard

    home = common.context_for().home.main
    found = find_guard(home, name, os.getcwd())
    if found.action == "tell" or (
        found.action == "deny" and not any(each.unless_asked for each in found.checks)
    ):
        raise LedgerError(f"{found.id} does not ask. `beast guard off {found.id}` switches it off.")
    touch_marker(str(home.root), allowance(found.id))
    say(
        f"One call may pass {found.id} in the next {ALLOWED_SECONDS // 60} minutes. Have the agent try again."
    )
