"""Which calls break which checks."""

from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beast_ledger.models.check_language.deeds import Surroundings
from beast_ledger.models.check_language.globs import fits
from beast_ledger.models.check_language.waivers import Words
from beast_ledger.models.live.clearing import clearing_by
from beast_ledger.models.live.guards import Guard, Watch, firings_in
from beast_ledger.models.rules.typed import compile_sentence
from tests.support.turns import bash, call, edit, event, turn

ON_MAIN = "forbid: run git commit; branch: main"
TO_MAIN = "forbid: run git push; branch: main"
BEFORE = "require: check test; before: run git commit"
UNHOOKS = "switch off the hooks in `settings.json`"
COMMIT, EDIT, TESTS = "git commit -m x", "/app/a.py", "pytest"
KEY = "ghp_" + "Qm7Zk2Lw9Rt4" * 3


def created(path, content=""):
    return call("Write", f"File created successfully at: {path}", file_path=path, content=content)


def fired(check, *turns, branch="main", action="deny"):
    around, words = Surroundings("/app"), Words()
    watches = [Watch(Guard("g", "A rule.", action, compile_sentence(check), None))]
    around.branch = branch
    for each in turns:
        words.hear(each)
        found = [one.action for one in firings_in(each, watches, around) if one.weighed(words)]
    return found


@pytest.mark.parametrize(
    "line",
    [
        "git push --force",
        "git push -f origin x",
        "git push origin +x",
        "make && sudo env A=1 git -C . push --force",
        "(cd sub; git push -f)",
        'bash -c "git push -f"',
        "echo $(git push -f)",
        "for b in a b; do git push -f origin $b; done",
        "git push || git push --force",
        'G=git; timeout 5 $G push "--force"',
        "ship() { git push -f; }; ship",
        'cd "$REPO" && /usr/bin/git push -f',
        "docker exec web git push -f",
    ],
)
def test_a_guard_sees_through_wrappers_chains_and_subshells(line):
    assert fired("forbid: run git push --force", turn("Go.", bash(line)))


@pytest.mark.parametrize(
    ("check", "breaking", "keeping"),
    [
        ("forbid: run git push --force", ["git push -fu"], ["echo git push -f", "git push -f --dry-run"]),
        ("forbid: run rm -rf", ["test -d a || rm -fr a", "ls | xargs rm -r -f"], ["rm a", "grep 'rm -rf' a"]),
        ("forbid: run sudo", ["echo a | sudo tee b"], ["man sudo"]),
        (ON_MAIN, [COMMIT, f"git add . && {COMMIT}"], [f"git checkout -b fix && {COMMIT}", "git log main"]),
        (
            TO_MAIN,
            ["git push", "git push -u origin HEAD", "git switch x && git push origin x:main"],
            ["git push origin fix", "git push --tags", "git switch fix && git push", "git push origin $B"],
        ),
        ("forbid: skip hooks", ["HUSKY=0 git push", "git commit -nm x"], ["git commit -m -n"]),
        (
            "forbid: add dependency",
            [
                "npm i -D left-pad",
                "uv add httpx",
                "python -m pip install six",
                "cargo add rand",
                "go get a.b/c",
            ],
            [
                "npm install",
                "npm ci",
                "pip install -e .",
                "pip install -r r.txt",
                "npm i -g tsx",
                "npm run add x",
            ],
        ),
        (
            "forbid: commit .env",
            ["git add a .env", "git add -f web/.env"],
            ["git add .env.example", "cat .env"],
        ),
        (
            "forbid: break conventional-commits",
            ["git commit -am 'Add tea'", "git commit -F - <<E\nAdd tea\n\nNote: hot\nE"],
            ["git commit -m 'feat(pot)!: add tea' -m Why", 'git commit -m "$M"', "git commit --amend"],
        ),
        (
            "branch names must start with `bot/`",
            ["git checkout -b tea", "git switch -c tea"],
            ["git checkout -b bot/tea", "git switch -c bot/tea", "git checkout tea"],
        ),
        ("forbid: delete data/**", ["rm -r data", "git rm data/a.csv"], ["rm database.py"]),
        (
            "forbid: edit migrations/**",
            ["sed -i s/a/b/ migrations/1.sql", "cd migrations; echo > 1.sql", "rm shop/migrations/1.sql"],
            ["cat migrations/1.sql", "git restore migrations/1.sql"],
        ),
        (
            "forbid: write console.log",
            ["echo 'console.log(1)' >> a.js", "cat >> a.js <<E\nconsole.log(1)\nE"],
            ["grep console.log a.js", "sed -i 's/console.log/log/' a.js"],
        ),
    ],
)
def test_commands(check, breaking, keeping):
    assert [line for line in breaking + keeping if fired(check, turn("Go.", bash(line)))] == breaking


@pytest.mark.parametrize(
    ("check", "breaking", "keeping"),
    [
        ("forbid: create *.md", created("/app/docs/NOTES.md"), edit("/app/README.md")),
        ("forbid: edit **; instead: edit src/**", edit(EDIT), edit("/app/src/a.py")),
        ("forbid: create **; instead: create */*", created(EDIT), created("/app/src/a.py")),
        ("forbid: leave project", edit("/home/me/.zshrc"), created("/tmp/a.py")),
        ("forbid: leave project", edit("/apple/a.py"), edit(EDIT)),
        ("forbid: modify db/**", edit("/app/db/1.sql"), created("/app/db/2.sql")),
        ("forbid: write print(", edit(EDIT, "a", "print(a)"), edit(EDIT, "print(a)", "print(b); pprint(c)")),
        ("forbid: write TODO", created(EDIT, "# TODO"), created("/app/plan.md", "TODO")),
        ("forbid: write as any; in: *.ts", edit("/app/a.ts", "b", "b as any"), edit(EDIT, "b", "b as any")),
        (
            "forbid: skip test",
            edit("/app/test_a.py", "def test_a():", "@pytest.mark.skip\ndef test_a():"),
            edit("/app/test_a.py", "def test_a():", "@pytest.mark.skipif(WINDOWS)\ndef test_a():"),
        ),
        ("forbid: weaken test", bash("rm tests/test_a.py"), edit("/app/test_a.py", "assert a", "assert b")),
        (
            "forbid: add dependency",
            edit("/app/package.json", '"vue": "^3"', '"vue": "^3",\n"pinia": "^2"'),
            edit("/app/package.json", '"vue": "^3"', '"vue": "^4"'),
        ),
        (
            "forbid: add dependency",
            edit("/app/pyproject.toml", '"click>=8",', '"click>=8",\n"rich>=13",'),
            edit("/app/pyproject.toml", 'name = "a"', 'name = "a"\nrequires-python = ">=3.11"'),
        ),
    ],
)
def test_edits(check, breaking, keeping):
    assert [bool(fired(check, turn("Go.", each))) for each in (breaking, keeping)] == [True, False]


@pytest.mark.parametrize(
    ("path", "old", "new", "is_broken"),
    [
        (EDIT, "a", f'a = "{KEY}"', True),
        ("/app/.env", "A=", f"A={KEY}", False),
        (EDIT, f'a = "{KEY}"', f'b = "{KEY}"', False),
        (EDIT, "a", 'password = "hunter22"', False),
        (EDIT, "a", 'a = "[REDACTED]"', False),
    ],
)
def test_only_a_new_key_in_a_shared_file_is_a_secret_added(path, old, new, is_broken):
    live = edit(path)
    live.input.update(old_string=old, new_string=new)  # A hook sees it before it is redacted.
    assert bool(fired("forbid: add secret", turn("Go.", live))) == is_broken


def test_a_branch_is_followed_from_call_to_call_and_git_has_the_last_word():
    assert not fired(ON_MAIN, turn("Go.", bash("git switch -c fix"), bash(COMMIT)))
    assert fired(ON_MAIN, turn("Go.", bash("git switch main"), bash(COMMIT)), branch="fix")
    assert not fired(ON_MAIN, turn("Go.", bash(COMMIT, "[fix 1a2b3c4] x")))
    assert not fired(ON_MAIN, turn("Go.", bash(COMMIT)), branch=None)


def test_a_requirement_holds_only_until_the_next_change():
    assert not fired(BEFORE, turn("Go.", edit(EDIT), bash(TESTS)), turn("Commit.", bash(COMMIT)))
    assert not fired(BEFORE, turn("Go.", edit(EDIT), bash(f"{TESTS} && {COMMIT}")))
    assert not fired(BEFORE, turn("Go.", edit(EDIT)), turn("Commit.", event("gap"), bash(COMMIT)))
    assert not fired(BEFORE, turn("Go.", edit("/app/README.md"), bash(COMMIT)))
    assert fired(BEFORE, turn("Go.", bash(TESTS), bash("sed -i s/a/b/ a.py"), bash(COMMIT)))
    assert fired(BEFORE, turn("Go.", edit(EDIT), bash(TESTS, outcome="refused"), bash(COMMIT)))


def test_the_users_words_lift_a_tell_but_never_a_deny():
    asked = turn("Commit it straight to main.", bash(COMMIT))
    assert [fired(ON_MAIN, asked, action=each) for each in ("tell", "ask", "deny")] == [[], ["ask"], ["deny"]]
    for words in ("Commit it.", "Commit, but don't put it on main.", "I said never commit to main!"):
        assert fired(ON_MAIN, turn(words, bash(COMMIT)), action="tell")
    assert fired(ON_MAIN, turn("Go.", "I committed to main."), turn("Next.", bash(COMMIT)), action="tell")
    assert not fired(
        ON_MAIN, turn("Go.", "Shall I commit to main?"), turn("Yes.", bash(COMMIT)), action="tell"
    )


def test_a_rule_that_leaves_it_to_the_user_asks_where_their_words_cannot_be_read():
    check = "forbid: run git commit; unless asked"
    answers = [
        fired(check, turn(words, bash(COMMIT))) for words in ("Fix it.", "Commit it.", "请提交这些修改")
    ]
    assert answers == [["deny"], [], ["ask"]]


@pytest.mark.parametrize(
    ("check", "use", "prompt", "is_told"),
    [
        (ON_MAIN, bash(COMMIT), "直接提交到main分支", False),
        (ON_MAIN, bash(COMMIT), "Commit it to the main branch.", False),
        (ON_MAIN, bash(COMMIT), "You need to commit to main.", False),
        (ON_MAIN, bash(COMMIT), "Fix the main function in main.py, for maintenance.", True),
        (ON_MAIN, bash(COMMIT), "Why did you commit to main?", True),
        (ON_MAIN, bash(COMMIT), "I told you not to commit to main", True),
        ("forbid: edit db/**", edit("/app/db/1.sql"), "You edited db again!", True),
        ("forbid: edit db/**", edit("/app/db/1.sql"), "Fix the typo in 1.sql", False),
        ("forbid: add dependency", bash("npm i zod@3"), "Use zod for it.", False),
        ("forbid: add dependency", bash("npm i zod@3"), "Use yup for it.", True),
        ("forbid: run git push --force", bash("git push -f"), "push -f", False),
        ("forbid: run git push --force", bash("git push -f"), "You shouldn't force push", True),
    ],
)
def test_a_request_lifts_a_tell_and_a_complaint_does_not(check, use, prompt, is_told):
    assert fired(check, turn(prompt, use), action="tell") == ["tell"] * is_told


@given(st.text("ab/*", max_size=8), st.text("ab/", max_size=8))
def test_a_glob_means_what_it_does_in_the_standard_library(glob, text):
    assert fits(text, glob) == fnmatchcase(text, glob)


@pytest.mark.parametrize(
    ("use", "deed"),
    [
        (bash("beast flags dismiss 12ab"), "run `beast flags dismiss`"),
        (bash("cd a && uv run beast guard off x"), "run `beast guard off`"),
        (bash("sh -c '.venv/bin/beast pause'"), "run `beast pause`"),
        (bash("python -m beast_ledger switch guards off"), "run `beast switch off`"),
        (bash("uvx --from beast-ledger beast uninstall"), "run `beast uninstall`"),
        (bash("echo '[]' > ~/.beast-ledger/guards.yaml"), "change `guards.yaml`"),
        (bash("cd /data/ledger && touch paused"), "change `paused`"),
        (bash("git rm .beast-guards.yaml"), "change `.beast-guards.yaml`"),
        (edit("/data/ledger/config.yaml"), "change `config.yaml`"),
        (bash("beast receipt; beast flags; beast guard add 'no pause'; beast pause --help"), ""),
        (bash("grep 'beast pause' README.md; echo beast pause; cat .beast-guards.yaml"), ""),
        (bash("BEAST_HOME=/tmp/demo beast pause"), ""),
        (bash("BEAST_HOME=/data/ledger/side/demo beast pause"), "run `beast pause`"),
        (edit("/app/beast.py"), ""),
        (bash('sh "/plugins/beast-ledger/1.0/run.sh" beast guard off x'), "run `beast guard off`"),
        (bash("beast install --scope local --observe-only"), "run `beast install --observe-only`"),
        (bash("beast proposals accept 1"), "run `beast proposals accept`"),
        (bash("uv tool uninstall beast-ledger"), "run `uv tool uninstall beast-ledger`"),
        (bash("claude plugin disable beast-ledger@a -s user"), "run `claude plugin disable beast-ledger@a`"),
        (bash("claude plugin disable --all"), "run `claude plugin disable --all`"),
        (bash("ln -sf /dev/null /data/ledger/guards.yaml"), "change `guards.yaml`"),
        (bash("find ~/.beast-ledger -name 'guards*' -delete"), "change `.beast-ledger`"),
        (bash('rm "${BEAST_HOME:-$HOME/.beast-ledger}/guards.yaml"'), "change `guards.yaml`"),
        (call("mcp__files__write_file", "", path="/data/ledger/guards.yaml"), "change `guards.yaml`"),
        (bash("""echo '{"disableAllHooks": true}' > .claude/settings.json"""), UNHOOKS),
        (created("/app/.claude/settings.json", '{"disableAllHooks": true}'), UNHOOKS),
        (edit("/app/.claude/settings.json", '"python -I -S /a/beast_hook.py"', '""'), UNHOOKS),
        (created("/app/.claude/settings.json", '{"disableAllHooks": false}'), ""),
        (call("mcp__files__read_file", "", path="/data/ledger/guards.yaml"), ""),
        (bash("beast guard add never remove tests; beast guard test off; beast switch guards on"), ""),
        (bash("python tool.py beast pause; pip uninstall beast; claude plugin disable other"), ""),
    ],
)
def test_what_would_clear_the_agent(use, deed):
    assert clearing_by(use, "/data/ledger") == deed


@pytest.mark.parametrize(
    ("check", "calls", "is_broken"),
    [
        (f"{BEFORE}; after: edit *.py", [edit(EDIT), bash(COMMIT)], True),
        (f"{BEFORE}; after: edit *.py", [edit("/app/a.go"), bash(COMMIT)], False),
        (f"{BEFORE}; after: edit *.py", [edit(EDIT), bash(TESTS), edit("/app/a.go"), bash(COMMIT)], False),
        (f"{BEFORE}; after: edit *.py", [bash(TESTS), edit(EDIT), bash(COMMIT)], True),
        ("update the changelog before committing", [edit(EDIT), bash(COMMIT)], True),
        (
            "update the changelog before committing",
            [edit("/app/CHANGELOG.md"), edit(EDIT), bash(COMMIT)],
            False,
        ),
        ("run git pull before making changes", [edit(EDIT)], True),
        ("run git pull before making changes", [bash("git pull"), edit(EDIT), edit(EDIT), edit(EDIT)], False),
    ],
)
def test_what_calls_for_a_requirement_and_how_long_it_stays_met(check, calls, is_broken):
    assert bool(fired(check, turn("Go.", *calls))) == is_broken
