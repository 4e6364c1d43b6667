"""The rule files that we say are loaded are those that the real client sends."""

import json
import os
import re
import subprocess

import pytest

from beast_ledger.pipelines.features.rules.client_state import project_key, state_file
from beast_ledger.pipelines.features.rules.finding import candidates
from beast_ledger.pipelines.features.rules.loading import loaded_files
from tests.support.client.real import require_client, run_client

IMPORTS = "@d/1.md `@c.md` <!-- @c.md --> (@c.md) @e.md. @f.md#top @g\\ h.md @../out.md\n\n```\n@c.md\n```"
NESTED = [f"d/{number}.md=@{number + 1}.md" for number in range(1, 6)]
OWN = "../../.claude/CLAUDE.md"
CASES = {
    "fallbacks": (
        ".",
        ["AGENTS.md", ".claude/AGENTS.md", "../AGENTS.md", ".claude/rules/a.md", OWN],
        ["CLAUDE.md=<!-- -->", "AGENTS.override.md"],
    ),
    "above the root": (".", ["../CLAUDE.local.md", f"{OWN}=@~/out.md", "../../out.md"], ["AGENTS.md"]),
    "imports": (
        ".",
        [f"CLAUDE.md=See AGENTS.md. {IMPORTS}", *NESTED[:4], "e.md", "f.md", "g h.md"],
        [NESTED[4], "c.md", "../out.md", "AGENTS.md"],
    ),
    "subfolder": ("web", [".claude/CLAUDE.md=@../AGENTS.md"], ["AGENTS.md", "web/AGENTS.md"]),
    "approved": ("web", ["CLAUDE.md=@AGENTS.md", "AGENTS.md"], []),
    "worktree": (".claude/worktrees/w", ["CLAUDE.local.md"], ["CLAUDE.md", ".claude/rules/a.md"]),
    "excluded": (".", ["AGENTS.md"], ["CLAUDE.md"]),
}


def git(folder, *words):
    who = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"]
    subprocess.run(["git", *who, *words], cwd=folder, check=True, capture_output=True)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "home" / ".claude"))
    (tmp_path / "home" / ".claude").mkdir()
    folder = tmp_path / "home" / "work" / "app"
    (folder / "web").mkdir(parents=True)
    git(folder, "init")
    git(folder, "commit", "--allow-empty", "-mStart")
    return folder


def lay_out(project, files):
    """Each is `name` or `name=text`. All but a bare comment end in their own name."""
    for name, _, text in (each.partition("=") for each in files):
        path = (project / name).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text if text.startswith("<!--") else f"{text}\n\nFILE[{name}]\n")


def ours(agent, project, cwd):
    return sorted(os.path.relpath(each.path, project) for each in loaded_files(agent, cwd))


@pytest.mark.parametrize("case", CASES)
def test_claude_code(project, case):
    place, loaded, others = CASES[case]
    if case == "worktree":
        git(project, "worktree", "add", place)
    elif case == "approved":
        approval = {"hasClaudeMdExternalIncludesApproved": True}
        state_file().write_text(json.dumps({"projects": {str(project): approval}}))
    elif case == "excluded":
        state_file().with_name("settings.json").write_text('{"claudeMdExcludes": ["**/app/CLAUDE.md"]}')
    lay_out(project, loaded + others)
    expected = sorted(each.partition("=")[0] for each in loaded)
    assert ours("claude-code", project, project / place) == expected
    require_client()
    run = run_client(project / place, "Hello.", ["Hello."])
    assert sorted(re.findall(r"FILE\[(.*?)\]", json.dumps(run.requests[0]))) == expected


def test_codex_and_gemini_stop_at_the_git_root(project):
    """As Codex 0.177 and Gemini CLI 0.72 did."""
    codex = ["../../.codex/AGENTS.override.md", "AGENTS.md", "web/AGENTS.override.md"]
    gemini = ["../../.gemini/GEMINI.md", "GEMINI.md", "web/GEMINI.md", "y.md"]
    others = ["../AGENTS.md", "../GEMINI.md", "../../.codex/AGENTS.md", "web/AGENTS.md", "x.md"]
    lay_out(project, [*codex, *gemini, *others, "AGENTS.md=@x.md", "GEMINI.md=@y.md"])
    assert ours("codex", project, project / "web") == codex
    assert ours("gemini", project, project / "web") == gemini


def test_what_any_agent_loads_is_a_candidate(project, monkeypatch):
    loaded = ["CLAUDE.md=@docs/a.md", "docs/a.md", "../CLAUDE.md", "AGENTS.override.md", "AGENTS.md"]
    lay_out(project, [*loaded, ".claude/AGENTS.md"])
    monkeypatch.chdir(project)
    assert [os.path.relpath(path) for path in candidates()] == [each.partition("=")[0] for each in loaded]


def test_the_worktrees_of_a_bare_repository_are_keyed_by_it(project):
    bare = project.parent / "shared" / ".bare"
    git(project, "clone", "--bare", ".", bare)
    git(bare, "worktree", "add", "../one")
    (bare.parent / ".git").write_text("gitdir: ./.bare\n")
    assert project_key(bare.parent / "one") == project_key(bare) == bare
