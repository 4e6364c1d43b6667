"""Sessions that the other agents' real programs write, against a scripted model."""

import pytest

from tests.support.client.agents import AGENTS, Codex, edit, shell, write

pytestmark = pytest.mark.real_agents
WORK = [
    ["I'll add it.", write("total.py", "LIMIT = 1\n")],
    edit("total.py", "LIMIT = 1", "LIMIT = 2"),
    shell("echo 'it broke'; exit 3"),
    "All tests pass.",
]


@pytest.fixture
def project(tmp_path):
    return tmp_path / "home" / "app"


@pytest.mark.parametrize("kind", AGENTS)
def test_a_session_is_counted_once(kind, project, ledger):
    agent = kind(project)
    assert agent.run("Raise the limit.", WORK).counts("exit 3") == [0, 0, 0, 1]
    assert (project / "total.py").read_text() == "LIMIT = 2\n"
    turns = "select agent, prompt, tool_call_count, output_tokens from turns join sessions using (session_id)"
    assert ledger.refresh().rows(turns) == [(agent.name, "Raise the limit.", 3, 80)]
    assert agent.run("And now?", ["Nothing."], resume=True).counts("All tests pass.") == [1]
    assert ledger.refresh().rows(f"{turns} order by position") == [
        (agent.name, "Raise the limit.", 3, 80),
        (agent.name, "And now?", 0, 20),
    ]
    assert ledger.is_up_to_date()
    assert ledger.value("select count(*) from sessions") == 1
    assert ledger.contents() == ledger.refresh(agent.project.parent).contents()


def test_codex_runs_a_hook_once_it_is_trusted(project):
    codex = Codex(project)
    hook = {"type": "command", "command": "echo 'BEAST DRIFT: none.'"}
    codex.put("hooks.json", {"hooks": {"UserPromptSubmit": [{"hooks": [hook]}]}})
    assert not codex.run("Hello.", ["Hello."]).reached_model("BEAST DRIFT")
    codex.trust_hooks()
    assert codex.run("Hello.", ["Hello."]).reached_model("BEAST DRIFT")
