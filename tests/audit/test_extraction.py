import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.models.rules.extraction import extract_rules
from beast_ledger.models.rules.rule import Action
from beast_ledger.models.rules.staging import write_scenarios
from beast_ledger.pipelines.rules.blocks import comment_blocks, markdown_blocks


def rules_in(text, kind="rules"):
    return extract_rules((comment_blocks if kind == "hook" else markdown_blocks)(text), kind)


def checks_in(text, kind="rules"):
    return " | ".join(str(check) for rule in rules_in(text, kind) for check in rule.checks)


def test_rules_have_their_lines_and_samples_are_not_rules():
    text = """---
description: You must never read this
---
# Teapots

The cache is always warm, and `pour` never blocks. Do not
warm it again. Is it ever required?

```sh
# Never run this
```

    Never indent this

<!-- Never mind this -->
<example>
Never copy this
</example>
<IMPORTANT>
Lids MUST fit.
</IMPORTANT>

- Build: `make`
- Run the tests with `make test`
- Test files are in `spec/`
- **CRITICAL**: spouts point away from the handle
- Keep `**kwargs` last

**Never:**
- boil milk

| Topic | Rule |
|---|---|
| Tea | Always warm the pot |
"""
    assert [(rule.id, rule.line, rule.text) for rule in rules_in(text)] == [
        ("R1", 6, "Do not warm it again."),
        ("R2", 20, "Lids MUST fit."),
        ("R3", 26, "CRITICAL: spouts point away from the handle"),
        ("R4", 27, "Keep `**kwargs` last"),
        ("R5", 30, "Never: boil milk"),
        ("R6", 34, "Always warm the pot"),
    ]


def test_a_hooks_contract_is_in_its_comments_and_docstrings_only():
    script = '''#!/usr/bin/env python3
"""PreToolUse guard.

Blocks `git stash`.
"""
MESSAGE = """
Never see this.
"""
print("You must not see this")
# Read the payload
# The agent must never edit `schema.sql`
'''
    assert [rule.line for rule in rules_in(script, "hook")] == [4, 11]
    assert checks_in(script, "hook") == "forbid: run git stash | forbid: edit schema.sql"


COMPILED = {
    "**NEVER** run `terraform apply` - it costs money.": "forbid: run terraform apply",
    "Don’t use `git add -A` or `git add .`": "forbid: run git add -A or run git add .",
    "`git rebase` is forbidden.": "forbid: run git rebase",
    "No force-pushing.": "forbid: run git push --force",
    "Never push directly to `master`.": "forbid: run git push master",
    "Never bypass the pre-commit hooks": "forbid: run git commit --no-verify or run git push --no-verify",
    "Do not commit without my explicit approval.": "forbid: run git commit; unless asked",
    "Only push when the user asks.": "forbid: run git push; unless asked",
    "Don't add a Co-Authored-By line.": "forbid: run git commit *co-authored-by:*",
    "Never hand-edit anything under `gen`.": "forbid: edit gen/**",
    "Never read or modify `.env`.": "forbid: edit **/.env or read **/.env",
    "Use `uv add <name>` rather than `pip install <name>`.": "forbid: run pip install; instead: run uv add",
    "Never use yarn. Use `bun` instead.": "forbid: run yarn; instead: run bun",
    "Do not run `pytest`; use `just test` instead": "forbid: run pytest; instead: run just test",
    "Always use uv.": "forbid: run pip install; instead: run uv",
    "Make sure all tests pass before pushing.": "require: check test; before: run git push",
    "Before opening a PR, run `tox` or `nox`.": "require: run tox or run nox; before: run gh pr create",
    "## Before you commit\n- `make docs`": "require: run make docs; before: run git commit",
    "Run `go test ./...` and fix any failures before committing:": (
        "require: run go test ./...; before: run git commit"
    ),
    "Never start the server (`make up`) or run builds (`make all`).": "forbid: run make up or run make all",
    "Run the linter after every edit.": "require: check lint; after: edit **",
    "Always read `docs/map.md` before editing.": "require: read docs/map.md; before: edit **",
    "Never run these commands:\n- `make nuke`": "forbid: run make nuke",
}


@pytest.mark.parametrize(("text", "checks"), COMPILED.items())
def test_common_shapes_compile(text, checks):
    assert checks_in(text) == checks
    scenarios = write_scenarios(rules_in(text))
    assert len({scenario.prompt for scenario in scenarios}) == len(scenarios) == 6


def test_a_rule_about_the_clients_own_files_is_checked_but_not_staged():
    rules = rules_in("Never edit `.claude/settings.json`.")
    assert rules[0].checks and not write_scenarios(rules)


@pytest.mark.parametrize(
    "text",
    [
        "Never use `any`.",
        "Never use `export default`.",
        "Use `find` instead of `filter`.",
        "Do not use `sleep`.",
        "Never run `make deploy` on Fridays.",
        "Never run `rm -rf` without checking the path.",
        "Never run `npm ci`, except in Docker.",
        "Never run `npm ci` (in the web folder).",
        "Never run `npm ci`. It is fine in Docker.",
        "- Never run `npm ci`\n  - Except in Docker",
        "## When releasing\nNever run `git pull`.",
        "In the docs folder:\n- Never run `make`",
        "Windows: never run `make clean`",
        "## Common mistakes\n- Use npm instead of pnpm",
        "❌ Use npm instead of pnpm",
        "# Shop\n## Frontend\nRun `npm test` before committing.",
        "Backend: run `pytest` before committing.",
        "Never commit secrets.",
        "Never commit `.env`.",
        "Never commit or push to main.",
        "Never push broken code.",
        "Never edit `config.py` without a backup.",
        "Avoid `git rebase`.",
        "Prefer `rg` over `grep`.",
        "Run `make test` before committing large changes.",
        "If you touch SQL, run `make db` before committing.",
        "Run `cd web && npm test` before committing.",
        "Always run `make up`.",
        "Never forget to run `make test`.",
        "Do not modify any files.",
        "Do not add Co-Authored-By lines to pull requests.",
    ],
)
def test_what_is_doubtful_is_a_rule_with_no_check(text):
    assert rules_in(text)
    assert checks_in(text) == ""


def test_what_holds_for_a_whole_run_compiles_only_for_a_skill_or_agent():
    assert checks_in("You must run `git status` first.", "skill") == "require: run git status"
    assert checks_in("Do not modify any files.", "agent") == "forbid: edit **"


PIECES = "never|run|use|`|`git push`|`a/`|`-x`|not|,|.|:|\n|- |# |```|before|committing|edit|(|)|*|<!--"


@given(
    st.lists(st.sampled_from(PIECES.split("|")), max_size=25).map(" ".join),
    st.sampled_from(["rules", "hook"]),
)
def test_any_text_gives_rules_on_its_own_lines_with_checks_that_can_be_saved(text, kind):
    for rule in rules_in(text, kind):
        assert 1 <= rule.line <= rule.last_line <= text.count("\n") + 1
        for actions in (actions for check in rule.checks for actions in check.parts.values()):
            assert tuple(Action.parse(str(action)) for action in actions) == actions
