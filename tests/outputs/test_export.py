"""`beast export`, and the documented queries over several people's exports."""

import re

import duckdb
import polars
import pytest

from beast_ledger.pipelines.outputs.export import export_ledger, export_tables
from tests.support.commands import beast, beast_json
from tests.support.hooks import recent_history
from tests.support.ledger import Ledger
from tests.support.places import DOCS

PAGE = (DOCS / "data.md").read_text(encoding="utf-8").partition("## Sharing with a team")[2]
SCHEMA = (DOCS / "schema.md").read_text(encoding="utf-8")
KEY = "a key that the team shares"
TYPES = {
    "varchar": polars.String,
    "integer": polars.Int32,
    "bigint": polars.Int64,
    "double": polars.Float64,
    "boolean": polars.Boolean,
    "timestamp": polars.Datetime("us", "UTC"),
}


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    """Two people, with 4 of 10 and 2 of 10 claims unsupported, in the same project under different paths."""
    root = tmp_path_factory.mktemp("team")
    people = []
    for name, sessions in {"first": ((2, 3), (2, 3)), "second": ((1, 4), (1, 4))}.items():
        recent_history(root / name, sessions, cwd=f"/home/{name}/shop")
        people.append(Ledger(root / f"{name}-home").refresh(root / name))
    for person, key in zip((people[0], *people), (None, KEY, f"{KEY}\r\n"), strict=True):
        export_ledger(person.context(), root / "team", key, with_text=key is None)
    return root, people


def read_back(folder, table):
    return polars.read_parquet(folder / table, hive_partitioning=True)


def test_a_second_engine_reads_the_documented_schema(team):
    for name, table in export_tables().items():
        schema = read_back(team[0] / "team", name).schema
        assert list(schema) == [*table["columns"], *table["text"], "person", "month"]
        section = SCHEMA.split(f"### Exported {name}\n")[1].split("##")[0]
        documented = re.findall(r"(?m)^\| `(\w+)` \| (\w+)", section)
        assert [(column, TYPES[kind]) for column, kind in documented] == list(schema.items())[:-2]
    turns = read_back(team[0] / "team", "turns").to_dict(as_series=False)
    assert [len(set(turns[name])) for name in ("turn_id", "person", "project")] == [20, 2, 1]


def test_no_text_path_or_real_id_leaves_by_default(team):
    root, (person, _) = team
    exported = repr([read_back(root / "team", name).to_dict(as_series=False) for name in export_tables()])
    private = person.column("select unnest([turn_id, session_id, prompt, reply, cwd]) from turns")
    private += person.column("select unnest([tool_call_id, command, file_path]) from tool_calls")
    private += person.column("select unnest([flag_id, quote, evidence]) from flags")
    private += person.column("select evidence from handbacks")
    assert [text for text in (*filter(None, private), "shop", "first") if text in exported] == []


def test_the_documented_queries_give_the_teams_rates(team, monkeypatch):
    monkeypatch.chdir(team[0])
    views, *queries = re.findall(r"```sql\n(.*?)```", PAGE, re.DOTALL)
    with duckdb.connect() as connection:
        connection.execute(views)
        (rates,) = (connection.execute(each).fetchall() for each in queries)
    assert rates == [
        ("verification_by_evidence", 2, 6, 20, pytest.approx(0.3), pytest.approx(0.0577, abs=1e-3))
    ]
    with duckdb.connect() as connection:
        states = connection.sql("select check_state from 'team/handbacks/*/*/*.parquet'").fetchall()
        kinds = connection.sql(
            "select kind from 'team/flags/*/*/*.parquet' where kind like '%claim'"
        ).fetchall()
    assert (len(states), states.count(("unchecked",)), len(kinds)) == (20, 6, 6)


def test_text_is_exported_only_on_request_and_a_bad_folder_is_explained(ledger, projects, tmp_path):
    recent_history(projects)
    assert beast_json("export", tmp_path / "it's here", "--with-text")["rows"]["turns"] == 10
    assert "Fix the rounding." in read_back(tmp_path / "it's here", "turns")["prompt"].to_list()
    assert "Cannot write the export" in beast("export", ledger.home.ledger / "below", code=1).stderr
    (ledger.home.root / "export.key").write_text("")
    assert "could be guessed" in beast("export", tmp_path, code=1).stderr
    assert "12 characters" in beast("export", tmp_path, "--team-key", "short", code=1).stderr
