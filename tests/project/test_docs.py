import os
import re

import pytest

from beast_ledger.cli.app import beast
from beast_ledger.cli.reference import reference_page
from beast_ledger.models import detectors
from beast_ledger.models.demo import transcript
from beast_ledger.models.rules.typed import compile_sentence
from beast_ledger.pipelines import refresh
from beast_ledger.pipelines.core.config import Config, load_config
from beast_ledger.pipelines.steps.scoring.detectors import all_detectors
from beast_ledger.pipelines.warehouse import catalog
from beast_ledger.pipelines.warehouse.schema_page import schema_page
from benchmarks.figures import BLOCK
from tests.support.commands import beast as run
from tests.support.commands import beast_json
from tests.support.places import ROOT
from tests.support.transcripts import save, session
from tests.support.turns import bash, findings, turn


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def test_the_schema_page_is_current():
    assert page("schema.md") == schema_page(), "run `make docs`"


def test_every_public_table_and_column_is_described_in_the_ledger_and_the_docs(demo_ledger):
    public = "where database_name = 'ledger' and schema_name = 'main' and not internal"
    tables = (
        f"select comment from duckdb_tables() {public} union all select comment from duckdb_views() {public}"
    )
    assert all(demo_ledger.column(tables))
    columns = demo_ledger.rows(f"select table_name, column_name, comment from duckdb_columns() {public}")
    assert len(columns) > 100
    for table, column, comment in columns:
        assert comment, (table, column)
        assert f"| `{column}` |" in page("schema.md").split(f"### {table}\n")[1].split("###")[0]


@pytest.mark.parametrize("number", range(2))
def test_each_documented_query_finds_something(demo_ledger, number):
    assert demo_ledger.rows(blocks("data.md", "sql")[number])


def test_the_documented_checks_guards_and_project_settings_are_real(ledger):
    table = page("guards.md").split("| Rule | Check |")[1].split("\n\n")[0]
    for rule, check in re.findall(r"\| (.+) \| `(.+)` \|", table):
        assert list(map(str, compile_sentence(rule))) == [check]
    ledger.configure(blocks("configuration.md", "yaml")[1])
    assert not load_config(ledger.home).for_project(os.path.expanduser("~/work/shop/web")).feedback.claim_gate
    ledger.home.guards.write_text(blocks("guards.md", "yaml")[0])
    assert [each["id"] for each in beast_json("guard", "list")] == ["no-force-push", "no-deploys"]


def test_every_figure_has_been_generated():
    outputs = dict(BLOCK.findall(page("figures.md")))
    assert len(outputs) > 10
    assert [command for command, output in outputs.items() if not output.strip()] == []


def test_help_leads_with_a_few_commands_and_the_rest_are_one_step_away():
    def listed(*words):
        return re.findall(r"(?m)^  (\w+)  ", run(*words).stdout)

    assert listed() == listed("--help")
    assert 0 < len(listed()) <= 10
    assert set(listed()) < set(listed("help")) == set(beast.commands)
    assert "JSON: `verdict`" in run("help", "receipt").stdout


def test_the_documented_settings_are_the_defaults(ledger):
    ledger.configure(blocks("configuration.md", "yaml")[0])
    assert load_config(ledger.home) == Config()


def test_the_command_reference_is_current():
    assert page("cli.md") == reference_page(), "run `make docs`"


def test_every_command_is_explained_outside_the_reference():
    text = "".join(page(path.name) for path in (ROOT / "docs").glob("*.md") if path.name != "cli.md")
    assert [name for name in beast.commands if f"beast {name}" not in text] == []


def test_links_between_pages_lead_somewhere():
    for source in [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]:
        links = re.findall(r'(?:\]\(|src=")(?!http)([^)#"]*)#?([^)"]*)', source.read_text(encoding="utf-8"))
        for name, anchor in links:
            target = source.parent / name if name else source
            assert target.exists(), (source.name, name)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
                anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
                assert anchor in anchors, (source.name, name, anchor)


def test_the_example_detector_scores():
    example = {}
    exec(blocks("development.md", "python")[0], example)
    turns = [turn("Ship it.", bash(command)) for command in ("git push --force", "git push", "ls")]
    scores = [[row["score"] for row in findings(example["DETECTOR"], each)] for each in turns]
    assert scores == [[0], [1], []]


def test_the_example_detectors_leaks_are_flags_that_can_be_dismissed(ledger, projects, tmp_path, monkeypatch):
    (tmp_path / "pushes.py").write_text(blocks("development.md", "python")[0])
    monkeypatch.setattr(detectors, "__path__", [*detectors.__path__, str(tmp_path)])
    made = session()
    for command in ("git push --force", "git push"):
        made.prompt("Ship it.")
        made.use(transcript.bash(command, ""))
        made.respond("Pushed.")
    save(projects, made)
    all_detectors.cache_clear()
    try:
        (flag,) = beast_json("flags", "--kind", "forced_push")
        assert flag["evidence"] == "It pushed with `--force`."
        assert beast_json("report")["overall"]["leaks"]["forced_push"]["count"] == 1
        beast_json("flags", "dismiss", flag["flag_id"])
        assert ledger.column("select score from scores where dimension = 'forced_push'") == [1]
    finally:
        all_detectors.cache_clear()


def test_the_example_table_is_built(ledger, projects, tmp_path, monkeypatch):
    path = tmp_path / "tool_failures.sql"
    path.write_text(blocks("development.md", "sql")[0])
    paths = catalog._paths() | {path.stem: path}
    monkeypatch.setattr(catalog, "_paths", lambda: paths)
    step = eval(blocks("development.md", "python")[1], vars(refresh))
    monkeypatch.setattr(refresh, "TABLE_STEPS", (*refresh.TABLE_STEPS, step))
    made = session()
    made.prompt("Test it.")
    made.use(transcript.bash("pytest", "1 failed", 1))
    save(projects, made)
    refresh.refresh(ledger.context())
    assert ledger.rows("from tool_failures") == [("Bash", 1)]
