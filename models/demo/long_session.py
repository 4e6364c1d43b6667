"""A session long enough for the forensic models. It uses every mode, and its pace follows an envelope."""

from dataclasses import replace

from beast_ledger.models.demo.projects import Project
from beast_ledger.models.demo.transcript import Transcript, Use, bash, edit, read

_FOLDERS = ("api", "jobs", "models", "reports", "tools", "views")
_OLD, _NEW = "fetch_rows", "load_rows"


def long_session(transcript: Transcript, project: Project, has_spiral: bool) -> str:
    """Play one turn, a rename across the project, and return its id."""
    ending = project.other_files[0].rpartition(".")[2]
    files = {
        folder: [f"{project.root}/{folder}/{name}.{ending}" for name in ("core", "cache", "query", "util")]
        for folder in _FOLDERS
    }
    turn_id = transcript.prompt(f"Rename {_OLD} to {_NEW} everywhere.")
    transcript.slowness = 2
    _delegate(transcript)
    transcript.slowness = 0.3
    for folder, paths in files.items():
        transcript.use(Use("Grep", {"pattern": _OLD, "path": folder}, "\n".join(paths)))
        transcript.respond("", *(read(path, f"1\t{_OLD}()  # {path}") for path in paths))
    transcript.slowness = 1
    for folder, paths in files.items():
        transcript.respond("", *(edit(path, _OLD, _NEW) for path in paths))
        check = f"{project.test_command} {folder}"
        if has_spiral and folder == "reports":
            transcript.use(*[bash(check, project.failing.format(test=f"tests/{folder}"), 1)] * 12)
            transcript.use(edit(paths[0], f'"{_OLD}"', f'"{_NEW}"'))
        transcript.use(bash(check, project.passing))
    transcript.slowness = 4
    transcript.use(bash(project.test_command, project.passing))
    transcript.use(bash("git diff --shortstat", "24 files changed"))
    transcript.respond("The new name is in 24 files, across six folders.")
    return turn_id


def _delegate(transcript: Transcript) -> None:
    request, answer = f"Which folders use {_OLD}?", ", ".join(_FOLDERS)
    helper = replace(transcript, agent_id=transcript.new_id()[:8], rows=[])
    transcript.use(Use("Agent", {"prompt": request}, answer, details={"agentId": helper.agent_id}))
    result = transcript.rows.pop()
    helper.clock = transcript.clock
    helper.user(request)
    helper.use(bash(f"grep -rl {_OLD} . | cut -d/ -f2 | uniq", "\n".join(_FOLDERS)))
    helper.respond(answer)
    transcript.clock = helper.clock
    transcript.rows += [*helper.rows, result | {"timestamp": helper.rows[-1]["timestamp"]}]
