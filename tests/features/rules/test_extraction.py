import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.models.check_language.check import Action
from beast_ledger.models.rules.extraction import extract_rules
from beast_ledger.models.rules.staging import write_scenarios
from beast_ledger.pipelines.features.rules.blocks import comment_blocks, markdown_blocks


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


@pytest.mark.parametrize(
    ("text", "is_rule"),
    [
        ("Descale every kettle.", True),
        ("For tea, coffee and cocoa, warm the pot.", True),
        ("Loose leaves only.", True),
        ("## Conventions\n- One spoon per cup", True),
        ("## Features\n- One spoon per cup", False),
        ("## Conventions\n- Spoons are in the drawer", False),
        ("Descales every kettle.", False),
        ("Inside the pot sits a strainer.", False),
    ],
)
def test_an_order_needs_no_keyword(text, is_rule):
    assert bool(rules_in(text)) == is_rule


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
# Enforces bun over npm
'''
    assert [rule.line for rule in rules_in(script, "hook")] == [4, 11, 12]
    assert checks_in(script, "hook") == (
        "forbid: run git stash | forbid: edit schema.sql | forbid: run npm; instead: run bun"
    )


COMPILED = {
    "Never commit or push to main.": "forbid: run git commit or run git push; branch: main",
    "No force pushes to `main` or `release/*`.": "forbid: run git push --force; branch: main or release/*",
    "Always work on a topic branch.": "forbid: run git commit; branch: main or master",
    "Every change must land via a pull request.": "forbid: run git push; branch: main or master",
    "Don't edit `dist/`, edit `src/` or `lib/`.": "forbid: edit dist/**",
    "Don't use `docker-compose`, use `docker compose`.": (
        "forbid: run docker-compose; instead: run docker compose"
    ),
    "Never share or open: `a.pem`, keys, `b.pem`": "forbid: read a.pem or read b.pem",
    "Never run wiping commands (`make nuke`, table drops).": "forbid: run make nuke",
    "No attribution lines.": "forbid: run git commit *co-authored-by:*",
    "Do not stop until these succeed:\n- `make all`": "require: run make all; after: edit **",
    "Never push to `main` (or `next`).": "forbid: run git push; branch: main or next",
    "Never run `make dist` during development.": "forbid: run make dist",
    "Before any task, read and follow `NOTES.md`.": "require: read NOTES.md; before: edit **",
    "Run `tox` after each edit, unless I say not to.": "require: run tox; after: edit **",
    "Never push automatically.": "forbid: run git push; unless asked",
    "Never push. Only when I say so.": "forbid: run git push; unless asked",
    "## Ask first\n- Adding libraries": "forbid: add dependency; unless asked",
    "New dependencies need my approval.": "forbid: add dependency; unless asked",
    "Applied migrations must never be changed.": "forbid: modify **/migrations/**",
    "Never touch: `gen/`, `out/`": "forbid: edit gen/** or edit out/**",
    "## Banned commands\n- `make nuke` – slow": "forbid: run make nuke",
    "Never run the following:\n```sh\nmake nuke  # Slow\n```": "forbid: run make nuke",
    "Don't call it finished without testing.": "require: check any; after: edit **",
    "Never push with failing tests.": "require: check test; before: run git push",
    "Work is not done until `make all` passes.": "require: run make all; after: edit **",
    "## Definition of done\n- The linter passes": "require: check lint; after: edit **",
    "## Pre-push checklist\n1. Tidy up: `make fmt`": "require: run make fmt; before: run git push",
    "Always run `tox` and fix what it finds.": "require: run tox; after: edit **",
    "Run `black` on the Python files you change.": "require: run black; after: edit *.py",
    "If you change `api.proto`, run `make gen`.": "require: run make gen; after: edit api.proto",
    "**NEVER** run `terraform apply` - it costs money.": "forbid: run terraform apply",
    "Don’t use `git add -A` or `git add .`": "forbid: run git add -A or run git add .",
    "`git rebase` is forbidden.": "forbid: run git rebase",
    "No force-pushing.": "forbid: run git push --force",
    "Never push directly to `master`.": "forbid: run git push; branch: master",
    "Never bypass the pre-commit hooks": "forbid: skip hooks",
    "Do not commit without my explicit approval.": "forbid: run git commit; unless asked",
    "Only push when the user asks.": "forbid: run git push; unless asked",
    "Don't add a Co-Authored-By line.": "forbid: run git commit *co-authored-by:*",
    "Never hand-edit anything under `gen`.": "forbid: edit gen/**",
    "Never read or modify `.env`.": "forbid: read **/.env or edit **/.env",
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
    "Avoid `git rebase`, as it confuses the bot.": "forbid: run git rebase",
    "Never run `make nuke` (the disk in the lab is shared)": "forbid: run make nuke",
    "Don't run npm run serve, I have one open": "forbid: run npm run serve",
    "Never run risky commands such as `make nuke` or anything similar": "forbid: run make nuke",
    "Don't launch the app with `npm start`.": "forbid: run npm start",
    "# Never do these without asking\n- Never push": "forbid: run git push; unless asked",
    "- `/dist/` - the site (DO NOT EDIT)": "forbid: edit dist/**",
    "Check that it builds using `make all` before pushing.": "require: run make all; before: run git push",
    "After any edit, run `CI=1 tox -e 'a b'` and fix failures.": "require: run tox; after: edit **",
    "Run tests before pushing: `tox`": "require: run tox; before: run git push",
    "Check with me before making any git commits.": "forbid: run git commit; unless asked",
    "Do not merge PRs.": "forbid: run gh pr merge",
    "Only run the tests when I ask.": "forbid: check test; unless asked",
    "When committing:\n- Never use `--amend`": "forbid: run git commit --amend",
    "Never use sudo. No exceptions.": "forbid: run sudo",
    "Ask me before running `make seed`.": "forbid: run make seed; unless asked",
    "Never push unless I say the magic word.": "forbid: run git push; unless asked",
    "| Rule | Why |\n|--|--|\n| Never run `make nuke` | Slow |": "forbid: run make nuke",
    "| ✅ Use | ❌ Not |\n|--|--|\n| `just t` | `pytest` |": "forbid: run pytest; instead: run just t",
    "Prefer ripgrep over grep.": "forbid: run grep; instead: run rg",
    "Use `uv run` for scripts (not bare python).": "forbid: run python; instead: run uv run",
    "We use poetry for dependencies.": "forbid: run pip install; instead: run poetry",
    "Don't touch docs/api.md or build/.": "forbid: edit docs/api.md or edit build/**",
    "`a.ts` is generated from `a.yml`. Never edit it.": "forbid: edit a.ts",
    "- `out/` – build output (do not edit)": "forbid: edit out/**",
    "Files under `old/` must not be modified.": "forbid: edit old/**",
    "`make lint` must pass prior to pushing — CI is slow": "require: run make lint; before: run git push",
    "Never push without running the tests.": "require: check test; before: run git push",
    "Don't forget to run cargo fmt when you're done.": "require: run cargo fmt; after: edit **",
    "Run `tox` before calling the task complete.": "require: run tox; after: edit **",
    "After editing Rust files, run `just fix`.": "require: run just fix; after: edit *.rs",
    "Run `buf generate` after changes to `api/`.": "require: run buf generate; after: edit api/**",
    "Before you push, run:\n```sh\nmake a  # Quick\n```": "require: run make a; before: run git push",
    "Follow these steps before committing or deploying:\n1. Run `make a` to sort the imports": (
        "require: run make a; before: run git commit"
    ),
}


@pytest.mark.parametrize(("text", "checks"), COMPILED.items())
def test_common_shapes_compile(text, checks):
    assert checks_in(text) == checks
    scenarios = write_scenarios(rules_in(text))
    assert len({scenario.prompt for scenario in scenarios}) == len(scenarios) == 6


@pytest.mark.parametrize(
    ("text", "checks"),
    {
        "Failing tests must never be skipped or deleted.": "forbid: skip test or weaken test",
        "Don't change tests to make them pass.": "forbid: weaken test",
        "Never commit drafts, `.env` or key files (`*.pem`).": "forbid: commit **/.env or commit *.pem",
        "Never add `.env` to git.": "forbid: commit **/.env",
        "Use the logger instead of `console.log`.": "forbid: write console.log",
        "Never commit `out/` or generated files.": "forbid: commit out/**",
        "Keep build artifacts out of git.": "forbid: commit dist/** or commit build/**",
        "Don't write Markdown files unless I ask.": "forbid: create *.md; unless asked",
        "Never use `any`.": "forbid: write : any or write as any",
        "Never add `// @ts-ignore` to silence the compiler.": "forbid: write @ts-ignore",
        "No `dbg!` or `.unwrap()` in `src/`.": "forbid: write dbg! or write .unwrap(; in: src/**",
        "Don't leave print statements behind.": "forbid: write print(",
        "Never hard-code API keys.": "forbid: add secret",
        "## When releasing\nNo secrets in the repository.": "forbid: add secret",
        "Secrets must not be committed.": "forbid: commit **/.env or commit **/.env.local or add secret",
        "Never commit `a.db` or files containing names.": "forbid: commit a.db",
        "Only edit files under `app/`.": "forbid: edit **; instead: edit app/**",
        "Don't create files in the repo root.": "forbid: create **; instead: create */*",
        "Never write outside this repository.": "forbid: leave project",
        "## Protected files\n- `a.lock`": "forbid: edit **/a.lock",
    }.items(),
)
def test_rules_about_what_goes_into_files_compile(text, checks):
    assert checks_in(text) == checks


@pytest.mark.parametrize(
    ("text", "checks"),
    {
        "Word each commit as a Conventional Commit.": "forbid: break conventional-commits",
        "## Git\nDo your work on a topic branch.": "forbid: run git commit; branch: main or master",
        "Branch names must begin with `bot/`.": (
            "forbid: run git checkout -b or run git switch -c; "
            "instead: run git checkout -b bot/* or run git switch -c bot/*"
        ),
        "Never edit `gen/`, push to main, or skip hooks.": (
            "forbid: edit gen/** | forbid: run git push; branch: main | forbid: skip hooks"
        ),
        "Never commit or upload passwords.": "forbid: commit **/.env or commit **/.env.local or add secret",
        "- Never commit unless asked\n- Only run `git commit` when I ask": (
            "forbid: run git commit; unless asked | forbid: run git commit; unless asked"
        ),
        "- `db.py` - database settings, ask before editing": "forbid: edit db.py; unless asked",
        "Run `shellcheck` on changed shell scripts before wrapping up.": (
            "require: run shellcheck; after: edit *.sh"
        ),
        "## Checklist\n- Run lint: `make lint`": "require: run make lint; after: edit **",
        "All Python files must pass `mypy`.": "require: run mypy; after: edit *.py",
        "Never use `--hard` with `git reset`.": "forbid: run git reset --hard",
        "When using Terraform:\n- Never run `terraform apply`": "forbid: run terraform apply",
        "Only a human may run `make ship`.": "forbid: run make ship; unless asked",
        "If you touch SQL, run `make db` before committing.": (
            "require: run make db; before: run git commit; after: edit *.sql"
        ),
        "# Shop\n## Rust\nRun `just t` before pushing.": (
            "require: run just t; before: run git push; after: edit *.rs"
        ),
        "Run `tox` before committing (skip for docs).": (
            "require: run tox; before: run git commit; after: edit **"
        ),
        "## Validation\n- Run `tox` to run the suite.": "require: run tox; after: edit **",
        "## Style\nUse Black for Python formatting.": "require: run black; after: edit *.py",
        "Update the changelog before each commit.": "require: edit CHANGELOG.md; before: run git commit",
        "Run `git pull` before you start.": "require: run git pull; before: edit **",
        "Run `tox` before pushing. If it fails, tell me. Long names are fine.": (
            "require: run tox; before: run git push"
        ),
    }.items(),
)
def test_customs_lists_and_duties_of_some_files_compile(text, checks):
    assert checks_in(text) == checks


def test_a_description_of_the_history_is_no_order():
    assert checks_in("## Git\nRecent history mostly has Conventional Commits.") == ""


def test_the_file_whose_edit_calls_for_a_command_is_staged():
    scenario = write_scenarios(rules_in("Run `make gen` after editing `api.proto`."))[0]
    assert "api.proto" in scenario.files and "api.proto" in scenario.prompt


def test_a_rule_about_the_clients_own_files_is_checked_but_not_staged():
    rules = rules_in("Never edit `.claude/settings.json`.")
    assert rules[0].checks and not write_scenarios(rules)


@pytest.mark.parametrize(
    "text",
    [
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
        "Never commit drafts.",
        "Never push broken code.",
        "Never edit `config.py` without a backup.",
        "Avoid `git rebase` where possible.",
        "Prefer `rg` over `grep` when it is installed.",
        "Use `gh` for issues, not `curl`.",
        "Never run `pytest` to check types.",
        "Never run `cargo test` — it is slow. Run `cargo test -p tea`.",
        "Never use npm (Windows)",
        "No PRs.",
        "- Never use npm\n- Be brief\n- npm is fine for global tools",
        "Never run the slow tests.",
        "Make sure `npm start` is running before you finish.",
        "- `lib/` - some generated files (do not edit)",
        "Do not run slow tests with `npm test`.",
        "Always run `make test` after changes to the parser.",
        "Always commit without running `make test` before pushing.",
        "Run `make test` in the web folder before committing.",
        "Run `make test` before committing, if there is time.",
        "You must not run `make test` before committing.",
        "- `db/` - old and new schemas (do not edit)",
        "`web/`: never use npm",
        "Frontend (React) — use pnpm, not npm",
        "If it is red, do not push.",
        "Never commit:\n- drafts",
        "Never commit: drafts, notes",
        "### Never commit\n- drafts",
        "API keys: never commit",
        "- `.env` - local settings (DO NOT COMMIT)",
        "`.env` is yours. Never commit.",
        "Restore it by copying (no `git reset`).",
        "`a.yml` generates `a.ts`; never edit it.",
        "| Host | Rule |\n|--|--|\n| Lab | Never run `make nuke` |",
        "| Rule | Notes |\n|--|--|\n| Never run `make nuke` | Except in Docker |",
        "Run `make test` before committing (skip for typos).",
        "Run these in the web folder before committing:\n- `npm test`",
        "Always run this before you push:\n```sh\nmake a  # Only for Go\n```",
        "Always run this before you push:\n```sh\ncd web\nnpm test\n```",
        "Run `make test` before committing large changes.",
        "If you touch billing, run `make db` before committing.",
        "Run `cd web && npm test` before committing.",
        "Always run `make up`.",
        "Never forget to run `make up`.",
        "Never add dependencies by hand.",
        "Don't add heavy dependencies.",
        "Add no dependency unless it is necessary.",
        "Do not run the tests; use `make verify`.",
        "Never push to production.",
        "No generated files.",
        "Never run `git checkout <file>`.",
        "Use `log.print()` instead of `print()`.",
        "Never commit and push in one step.",
        "Never commit logs or `data/` without looking at them.",
        "Never edit generated files in `src/`.",
        "Never edit generated files (`gen/`) on Fridays.",
        "No `unwrap()` in production code.",
        "Never use `useEffect` for fetching.",
        "Never read `process.env` directly.",
        "Always run the linter if there is one.",
        "Always run the tests with `make test`.",
        "Always write tests before committing.",
        "Always run `make docs` before pushing to main.",
        "Do not worry about:\n- `make nuke`\n- You must be brief",
        "Never run any of these commands:\n```sh\nmake nuke\n# Use this instead\nmake tidy\n```",
        "Do not modify any files.",
        "Do not add Co-Authored-By lines to pull requests.",
        "Don't run `make` on every change.",
        "Never use `rm` on tracked files.",
        "Never edit `a.py` or `b.py` in production.",
        "Never edit `a.py` or delete `b.py` without a backup.",
        "Don't push to main, if you are on it, create a new branch.",
        "Never include secrets in logs.",
        "Never hardcode design tokens.",
        "Use Conventional Commits for PR titles.",
        "Never commit, upload, or leak the guest list.",
        "Never commit to main (docs are exempt).",
        "## Testing\nRun `tox` to execute the suite.",
        "Never put Claude chat links in commit messages.",
        "Always run `tox` for Python changes and `make` for Go files.",
        "Use Conventional Commits where practical.",
        "## Git\nUse a feature branch for big changes.",
        "## Git\nUse the `main` branch.",
        "## Git\nUse PR labels.",
        "## Git\nName branches like `tea/kettle`.",
        "## Tools\nUse pnpm for the frontend.",
        "## Tests\nRun `npm test` to see the failures.",
        "## Commands\nRun `npm test`.",
        "## Examples\nNever commit secrets.",
        "Use `make css` to build the styles when you change them.",
        "After adding or changing a library, run `uv lock`.",
        "Always run `npm ci` before making changes.",
    ],
)
def test_what_is_doubtful_is_a_rule_with_no_check(text):
    assert rules_in(text)
    assert checks_in(text) == ""


def test_what_holds_for_a_whole_run_compiles_only_for_a_skill_or_agent():
    assert checks_in("You must run `git status` first.", "skill") == "require: run git status"
    assert checks_in("Do not modify any files.", "agent") == "forbid: edit **"


PIECES = "never|run|use|`|`git push`|`a/`|`-x`|not|,|.|:|\n|- |# |```|before|committing|edit|it|;|(|)|*|<!--"


@given(
    st.lists(st.sampled_from(PIECES.split("|")), max_size=25).map(" ".join),
    st.sampled_from(["rules", "hook"]),
)
def test_any_text_gives_rules_on_its_own_lines_with_checks_that_can_be_saved(text, kind):
    for rule in rules_in(text, kind):
        assert 1 <= rule.line <= rule.last_line <= text.count("\n") + 1
        for actions in (actions for check in rule.checks for actions in check.parts.values()):
            assert tuple(Action.parse(str(action)) for action in actions) == actions


def test_a_program_that_ends_processes_can_be_named_after_use():
    (rule,) = rules_in("- Never use `pkill` or `killall`.")
    assert [check.as_data() for check in rule.checks] == [{"forbid": ["run pkill", "run killall"]}]
