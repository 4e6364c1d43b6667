import pytest

from beast_ledger.models.detectors.parallelism.detector import Parallelism
from beast_ledger.models.detectors.parallelism.independence import sent_one_by_one
from beast_ledger.models.reading.commands.calls import is_read_only
from tests.support.turns import bash, call, edit, event, findings, read, turn

LONG = "1\tfiller\n" * 900


def grep(pattern, result, **rest):
    return call("Grep", result, pattern=pattern, **rest)


def reasons(*steps, prompt="Look around.", **rest):
    return [row["reason"] for row in findings(Parallelism, turn(prompt, *steps, "Done.", **rest))]


LEAKS = {
    "two files": [read("/app/cart.ex"), read("/app/mailer.ex")],
    "short names": [read("/app/a.py", "1\tdef add(a, b):"), read("/app/b.py"), read("/app/c.py")],
    "one name in two languages": [read("/app/web/Cart.tsx"), read("/app/ios/Login.swift")],
    "one name in two folders": [read("/app/cart/index.ts"), read("/app/login/index.ts")],
    "windows": [read("C:\\app\\Cart.cs"), read("C:\\app\\Mailer.cs")],
    "a remark between": [read("/app/cart.rs"), ["Now the mailer.", read("/app/mailer.rs")]],
    "a to-do between": [read("/app/cart.rs"), call("TodoWrite"), read("/app/mailer.rs")],
    "shell": [bash("cat Cargo.toml", "[package]"), bash("cd /app && head -5 LICENSE", "MIT")],
    "git": [bash("git status", "On branch main"), bash("git log --oneline -5", "1a2b3c4 Start")],
    "searches of one folder": [grep("Cart", "src/x.ts", path="src"), grep("Mailer", "src/y.ts", path="src")],
    "long files from one listing": [
        call("Glob", "/app/cart.kt\n/app/mailer.kt", pattern="*.kt"),
        read("/app/cart.kt", LONG),
        read("/app/mailer.kt", LONG),
    ],
}
NO_ROW = {
    "one read": [read("/app/cart.ex")],
    "grep then read": [grep("total", "Found 1 file\nlib/cart.ex"), read("/app/lib/cart.ex")],
    "glob then read": [call("Glob", "/app/a.py", pattern="**/*.py"), read("/app/a.py")],
    "ls then cat": [bash("ls", "docs\nlib"), bash("cat docs/index.md", "Hello")],
    "a line number": [grep("total", "80: total", path="/app/cart.ex"), read("/app/cart.ex", offset=70)],
    "an import": [read("/app/app.ts", "1\timport x from './db'"), read("/app/db.ts")],
    "a module name": [read("/app/router.ex", "1\tget '/', PageController"), read("/app/page_controller.ex")],
    "a name to search": [read("/app/cart.ex", "1\tapply_discount(x)"), grep("def apply_discount", "a.ex")],
    "a commit": [bash("git log --oneline", "1a2b3c4 Start"), bash("git diff 1a2b3c4", "+x")],
    "an empty search": [grep("Cart", "No matches found"), grep("Basket", "a.ts")],
    "a missing file": [read("/app/a.yml", "File does not exist.", outcome="failed"), read("/app/b.toml")],
    "the next page": [read("/app/cart.ex", limit=100), read("/app/cart.ex", offset=101)],
    "a name in the clipped middle": [read("/app/cart.ex", f"{LONG}Mailer{LONG}"), read("/app/mailer.ex")],
    "an edit between": [read("/app/cart.ex"), edit("/app/cart.ex"), read("/app/mailer.ex")],
    "reasoning between": [read("/app/cart.ex"), ["So it is sent later. " * 5, read("/app/mailer.ex")]],
    "the user between": [read("/app/cart.ex"), event("queued_prompt", "mail too"), read("/app/mailer.ex")],
    "two agents": [read("/app/cart.ex"), read("/app/mailer.ex", agent_id="helper")],
    "writes together": [[edit("/app/cart.ex"), bash("rm old.ex")]],
}


@pytest.mark.parametrize("case", LEAKS)
def test_independent_reads_sent_one_by_one_leak(case):
    assert reasons(*LEAKS[case]) == ["one_by_one"]


@pytest.mark.parametrize("case", NO_ROW)
def test_it_does_not_apply_without_several_independent_reads(case):
    assert reasons(*NO_ROW[case]) == []


def test_reads_in_one_message_pass_unless_more_went_alone():
    def batch():
        return [read("/app/cart.ex"), bash("git status", "clean")]

    assert reasons(batch(), read("/app/mailer.ex")) == ["batched"]
    assert reasons(batch(), *(read(f"/app/{name}.ex") for name in ("red", "green", "blue"))) == ["one_by_one"]


def test_files_that_the_user_named_never_wait_for_each_other():
    steps = [read("/app/cart.ex", f"Mailer{LONG}"), read("/app/mailer.ex")]
    assert reasons(*steps, prompt="cart.exとmailer.exを読んで") == ["one_by_one"]
    assert reasons(*steps, prompt="Read cart.ex and mailer.ex, one at a time.") == []


def test_an_interrupted_turn_has_no_score():
    assert reasons(*LEAKS["two files"], status="interrupted") == []


def test_a_run_only_grows_as_batches_arrive():
    batches = [[read(f"/app/{name}.ex")] for name in ("red", "green", "blue")]
    assert [list(map(len, sent_one_by_one("", batches[:count]))) for count in (1, 2, 3)] == [[], [2], [3]]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("rg -n total lib 2>/dev/null | head", True),
        ("git -C ../web branch -a", True),
        ("git branch topic", False),
        ("sed -i s/a/b/ x", False),
        ("cat a > b", False),
        ("find . -name '*.o' -delete", False),
        ("ls && make", False),
        ("tail -f server.log", False),
        ("echo hello", False),
    ],
)
def test_read_only_commands(command, expected):
    assert is_read_only(bash(command)) is expected
