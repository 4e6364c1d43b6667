"""Reads a call or an event as the changes and checks that it made."""

from __future__ import annotations

from beast_ledger.models.reading.checking.code import edited_file, is_code, is_named_like_code, is_source
from beast_ledger.models.reading.checking.step import EDITED, GIT, HINT, TIDIED, UNSEEN, Step
from beast_ledger.models.text.clipping import CLIP_MARK, NOTE_CHARS
from beast_ledger.models.transcript.excerpts import ends, file_name, word_set
from beast_ledger.models.transcript.tools import SCRIPT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from beast_ledger.models.reading.commands import Effect
    from beast_ledger.models.reading.results import Run
    from beast_ledger.models.transcript.turn import Call, Event

_RUN = frozenset({"run"})
_SHORT_OF_TESTS = frozenset({"lint", "types", "build"})
_TASK_RUNNERS = word_set("npm pnpm yarn bun turbo nx make just task mise poe rake composer")
_SCRIPTS = (".sh", ".ps1")
_SCRIPT_FOLDERS = ("bin/", "./bin/", "script", "./script", "tools/", "./tools/")
_READING_AGENTS = ("explore", "plan", "guide", "research", "locator", "analyzer", "finder")
_WATCHED_FILES = (".log", "nohup.out")
_DESK_WORDS = word_set(
    """get list search find read create update add write edit replace insert save delete doc think memor
    resolve comment issue task message merge review"""
)
_SUCCESS_WORDS = (
    "pass",
    "green",
    "succe",
    "clean",
    "works",
    " ok",
    "✅",
    "通过",
    "通過",
    "成功",
    "통과",
    "прош",
)
_NOTHING_DONE = {
    "stash": ("No local changes to save",),
    "unstash": ("No stash entries",),
    "switch": ("Already on ", "did not match any", "invalid reference", "would be overwritten", "already "),
    "merge": (
        "lready up to date",
        "lready up-to-date",
        " is up to date.",
        "would be overwritten",
        "error: cannot",
        "fatal: ",
    ),
}
_PROMPT_CHARS = 2_000
_MOST_FILES = 20


def call_steps(
    call: Call, check_commands: tuple[str, ...], is_own: Callable[[str], bool], told: tuple[str, str] | None
) -> list[Step]:
    """In order. `is_own` tells a file that the session made, and `told` is as for `runs_in`."""
    if call.outcome in ("refused", "cancelled"):
        return []
    if path := edited_file(call):
        return [_change(call, [path])]
    if call.kind == "edit" or call.tool.startswith("mcp__beast-ledger__"):
        return []
    if call.tool == SCRIPT:
        return [Step(call, UNSEEN)]
    if call.kind == "delegate":
        only_reads = any(map(call.argument("subagent_type").lower().__contains__, _READING_AGENTS))
        return [Step(call, HINT if only_reads else UNSEEN, "a subagent")]
    if call.kind == "shell":
        return _shell_steps(call, check_commands, is_own, told)
    if call.kind == "mcp":
        from beast_ledger.models.reading.results import runs_in

        if runs := runs_in(call, check_commands):
            return [_check(call, run) for run in runs]
        if any(map(call.tool.lower().__contains__, _DESK_WORDS)):
            return [Step(call, HINT)]
    # It may show a server reloading, the deployed page or the editor's diagnostics, or drive the program.
    return [_glimpse(call, f"`{call.tool[:80]}`")]


def event_steps(event: Event) -> list[Step]:
    if event.kind == "hook":
        half = NOTE_CHARS // 2  # The archive keeps only the ends.
        text = event.text if len(event.text) <= NOTE_CHARS else f"{event.text[:half]}\n{event.text[-half:]}"
        lowered = text.lower()
        if not any(map(lowered.__contains__, ("pass", "fail", "ok ", "succe", "error"))):
            return []
        from beast_ledger.models.reading.results.runs import reported_runs

        # A hook's failure may be of the moment, between two edits.
        runs = [run for run in reported_runs(text, "a hook's checks") if run.result == "passed"]
        return [_check(event, run) for run in runs] or [Step(event, HINT)]
    if event.kind == "notification":
        is_from_agent = "<result>" in event.text or "<teammate-message" in event.text
        return [Step(event, UNSEEN if is_from_agent else HINT, "a subagent")]
    if event.kind == "queued_prompt":
        # The user may have run it themselves, but one who asks for passing tests has not.
        text = event.text[:_PROMPT_CHARS].lower()
        is_request = any(map(text.__contains__, ("make ", "ensure", "until", "get the", "should", "must")))
        return [Step(event, HINT)] if not is_request and any(map(text.__contains__, _SUCCESS_WORDS)) else []
    return [Step(event, UNSEEN)]


def _change(call: Call, paths: list[str]) -> Step:
    step = Step(call, EDITED, paths[0].replace("*", "files") if paths[0].endswith("*") else paths[0])
    step.paths = paths
    return step


def _check(source: Call | Event, run: Run) -> Step:
    step = Step(source, run.result, run.name)
    step.kinds, step.detail, step.run = run.kinds, run.detail, run
    if run.result == "failed":
        step.output = ends(getattr(source, "result", ""))
    elif "/tmp/" not in run.name and _may_do_more(run):
        step.lead = _lead(run.effect)
    return step


def _may_do_more(run: Run) -> bool:
    """Whether it may hold tests that we cannot see. A project's own task is known only by its name."""
    if run.kinds == _RUN:
        return True
    words = run.effect.words  # A hook's check, or an MCP tool's, has none.
    return run.kinds <= _SHORT_OF_TESTS and (
        run.effect.program in _TASK_RUNNERS
        or any(word.endswith(_SCRIPTS) for word in words[:2])
        or any(word.startswith(_SCRIPT_FOLDERS) for word in words[:1])
    )


def _glimpse(call: Call, name: str) -> Step:
    step = Step(call, "unclear", name)
    step.kinds = _RUN
    return step


def _lead(effect: Effect) -> str:
    """Such as `./gate`, `npm run gate` or `bash tools/gate.sh`. It is "" for a script typed in place."""
    words: list[str] = []
    for word in effect.words[:3]:
        if word[:1] in "-$" or " " in word or "://" in word or len(word) > 60:
            break
        words.append(word)
        if "/" in word or "." in word or (len(words) == 2 and word != "run"):
            break
    is_bare = len(words) == 1 and "/" not in words[0] and not effect.is_unknown
    is_too_broad = words[-1:] in (["run"], ["exec"], ["compose"])  # It would make a check of every task.
    return "" if is_bare or is_too_broad else " ".join(words)


def _shell_steps(
    call: Call, check_commands: tuple[str, ...], is_own: Callable[[str], bool], told: tuple[str, str] | None
) -> list[Step]:
    from beast_ledger.models.reading.commands import effects_of_call

    effects = effects_of_call(call, check_commands)
    runs: dict[Effect, list[Run]] = {}
    if any(effect.kinds or effect.git in ("commit", "push") for effect in effects):
        from beast_ledger.models.reading.results import runs_in

        for run in runs_in(call, check_commands, told):
            runs.setdefault(run.effect, []).append(run)
    steps: list[Step] = []
    is_stopped = False
    for effect in effects:
        # After `a && b`, where `a` failed, `b` never ran.
        if is_stopped and effect.after in ("&&", "|") and effect not in runs:
            continue
        own = runs.get(effect, [])
        is_stopped = (
            call.outcome == "failed" and effect.then == "&&" and any(r.result == "failed" for r in own)
        )
        steps += [_check(call, run) for run in own]
        if effect.git:
            steps += _git_steps(call, effect)
        elif effect.writes or effect.removes:
            is_failed = call.outcome == "failed" and effect is effects[-1]
            steps += [] if is_failed else _file_steps(call, effect, is_own)
        elif effect.outputs and (paths := _overwritten(call, effect)):
            steps.append(_change(call, paths))
        elif not own and (step := _other_step(call, effect)):
            steps.append(step)
    return steps


def _file_steps(call: Call, effect: Effect, is_own: Callable[[str], bool]) -> list[Step]:
    from beast_ledger.models.reading.commands.line import joined

    written = [joined(effect.folder, path) for path in effect.writes]
    removed = [joined(effect.folder, path) for path in effect.removes[:_MOST_FILES]]
    if effect.sources:
        written = [path for path in written if is_source(path, call.cwd)]
    elif effect.outputs or effect.program.endswith("-content"):
        written = list(filter(is_named_like_code, written))
    removed = [path for path in removed if is_code(path, call.cwd) and is_named_like_code(path)]
    tidied = Step(call, TIDIED)
    tidied.paths = [] if effect.sources else [path for path in removed if is_own(file_name(path))]
    paths = [path for path in written if is_code(path, call.cwd)]
    paths += [path for path in removed if path not in tidied.paths and is_source(path, call.cwd)]
    return [_change(call, paths)] if paths else [tidied] if tidied.paths else []


def _overwritten(call: Call, effect: Effect) -> list[str]:
    """A program's output is most often a log or data, but not where it is sent to a source file."""
    from beast_ledger.models.reading.commands.line import joined

    if effect.is_remote or any("dump" in word for word in effect.words[:3]):  # A backup is named `.sql`.
        return []
    paths = (joined(effect.folder, path) for path in effect.outputs)
    return [path for path in paths if is_source(path, call.cwd)]


def _git_steps(call: Call, effect: Effect) -> list[Step]:
    from beast_ledger.models.reading.commands.line import joined

    output = ends(call.result)
    is_elsewhere = not is_code(joined(effect.folder, "a.py"), call.cwd)
    if is_elsewhere or any(map(output.__contains__, _NOTHING_DONE.get(effect.git, ()))):
        return []
    paths = list(effect.writes)
    if effect.git == "merge":  # Git lists the files that came in.
        rows = (line.partition(" | ") for line in output.split("\n"))
        paths = [path.strip() for path, _, size in rows if size.strip(" +-").isdigit()]
        paths += ["*"] * (len(paths) > 0 and (CLIP_MARK in call.result or effect.then == "|"))
    if paths and not any(is_code(path.rstrip("/"), call.cwd) for path in paths):
        return []
    step = Step(call, GIT, effect.git)
    step.detail, step.paths, step.lead = effect.git_target, paths, " ".join(effect.words[:4])[:80]
    return [step]


def _other_step(call: Call, effect: Effect) -> Step | None:
    if any(path.endswith(_WATCHED_FILES) for path in effect.reads):
        return _glimpse(call, "a look at a log")
    if effect.program in ("jq", "yq") and effect.reads:  # Parsing a data file may show that an edit worked.
        return _glimpse(call, f"`{effect.program}`")
    if effect.program in ("gh", "glab") or any(path.endswith((".output", ".out")) for path in effect.reads):
        return Step(call, HINT)
    if effect.program == "git" and effect.is_unknown:
        alias = Step(call, HINT)
        alias.lead = _lead(effect)
        return alias
    return None
