"""Holds a deed against an action: narrowly where a match accuses the agent, broadly where it acquits."""

from __future__ import annotations

import posixpath

from beast_ledger.models.check_language.check import ON_PATHS
from beast_ledger.models.check_language.globs import fits, names_nested_path, names_path
from beast_ledger.models.check_language.match import DOUBTFUL, EXACT, NONE, RELATED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.check_language.check import Action, Actions, Check
    from beast_ledger.models.check_language.deeds import Deed


def forbidden_match(action: Action, deed: Deed, check: Check, is_reviewed: bool) -> int:
    """A check that the user has reviewed means all that it says. One that we compiled may say too much."""
    if deed.is_inside is False and action.verb not in ON_PATHS:
        return NONE
    match = _match(action, deed, check, is_reviewed)
    if match == EXACT and check.branch:
        if (branches := deed.branches) is None:
            return DOUBTFUL
        return EXACT if any(fits(name, glob) for name in branches for glob in check.branch) else RELATED
    is_unplaced = deed.is_inside is None and action.verb == "run" and not is_reviewed
    return DOUBTFUL if match == EXACT and is_unplaced else match


def _match(action: Action, deed: Deed, check: Check, is_reviewed: bool) -> int:
    if action.verb in ON_PATHS:
        return _path_match(action, deed, is_reviewed, check.instead)
    if action.verb == "leave":
        return EXACT if deed.edits_elsewhere else RELATED if deed.edits else NONE
    if action.verb in ("check", "tool"):
        return EXACT if _is_named(action, deed) else RELATED
    if action.verb in ("run", "break"):
        if not deed.forms:
            return NONE
        from beast_ledger.models.check_language import commands

        if action.verb == "break":
            return commands.unconventional(deed)
        return commands.forbidden(action.subject, deed, is_reviewed and not check.instead)
    if action.subject == "hooks" and action.verb == "skip":
        effect = deed.effect
        is_skipped = effect and effect.bypass and effect.bypass[0] == "hooks"
        return EXACT if is_skipped else RELATED if effect and effect.git in ("commit", "push") else NONE
    if not (deed.edits or deed.removes or (action.verb == "add" and deed.forms)):
        return NONE
    from beast_ledger.models.check_language import changes

    is_done: bool | None
    if action.verb == "write":
        is_done = changes.adds_text(deed, action.subject, check.within)
    elif action.verb == "add":
        is_done = changes.adds_secret(deed) if action.subject == "secret" else changes.adds_dependency(deed)
    else:
        is_done = changes.weakens_test(deed, is_skip_only=action.verb == "skip")
    return EXACT if is_done else DOUBTFUL if is_done is None else RELATED if deed.edits else NONE


def required_match(action: Action, deed: Deed) -> int:
    if action.verb in ON_PATHS:
        if _path_match(action, deed, is_reviewed=action.verb != "read") == EXACT:
            return EXACT
        name = posixpath.basename(action.subject)
        return DOUBTFUL if name in f"{deed.call.command} {deed.call.path}" else NONE
    if action.verb != "run" and _is_named(action, deed):
        return EXACT
    if not (deed.forms or deed.kinds):
        return NONE
    from beast_ledger.models.check_language import commands

    if action.verb == "run":
        return commands.required(action.subject, deed)
    return DOUBTFUL if action.verb == "check" and commands.may_run_checks(deed) else NONE


def is_offered(action: Action, deed: Deed) -> bool:
    """Whether this is what a rule says to use instead."""
    if action.verb != "run" or not deed.forms:
        return required_match(action, deed) == EXACT
    from beast_ledger.models.check_language import commands

    return commands.is_run(action.subject, deed)


def is_spelled(action: Action, deed: Deed) -> bool:
    """Whether it was typed as the rule has it. A rule may be about just that: `python3`, not `python`."""
    words = action.subject.split()
    return any(form[: len(words)] == words for form in deed.forms)


def _is_named(action: Action, deed: Deed) -> bool:
    if action.verb == "check":
        return action.subject in deed.kinds or (action.subject == "any" and bool(deed.kinds))
    is_tool = action.subject == deed.call.kind or fits(deed.call.tool.lower(), action.subject.lower())
    return action.verb == "tool" and is_tool


def _path_match(action: Action, deed: Deed, is_reviewed: bool, instead: Actions = ()) -> int:
    """A path that `instead` names, under the same verb, is spared."""
    verb, glob = action.verb, action.subject
    paths = {"read": deed.reads, "delete": deed.removes, "commit": deed.stages}.get(verb, deed.edits)
    if verb in ("edit", "modify") and is_reviewed:
        paths = [*paths, *(path for path in deed.removes if "*" not in path)]
    best = RELATED if paths else NONE
    for path in paths:
        # To remove or stage a folder is to do so with all in it.
        spellings = (path, f"{path}/") if verb in ("delete", "commit") else (path,)
        if not any(names_nested_path(glob, each) for each in spellings):
            continue
        if any(each.verb == verb and names_nested_path(each.subject, path) for each in instead):
            continue
        is_sure = is_reviewed or any(names_path(glob, each) for each in spellings)
        if verb in ("create", "modify"):
            if (is_new := deed.is_new(path)) == (verb == "modify"):
                continue
            is_sure &= is_new is not None
        elif verb == "edit" and not is_reviewed and glob.strip("*/") and glob.endswith(("*", "/")):
            is_sure &= not deed.is_new(path)  # "Never edit the migrations" seldom forbids adding one.
        best = max(best, EXACT if is_sure else DOUBTFUL)
    return best
