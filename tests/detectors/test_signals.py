import pytest

from beast_ledger.models.detectors.signals.detector import Signals
from tests.support.turns import bash, call, edit, event, findings, read, turn


def signals(*steps, prompt="Fix it."):
    return [row["signal"] for row in findings(Signals, turn(prompt, *steps), table="signal_events")]


def row(*turns):
    (only,) = findings(Signals, *turns, table="turn_signals")
    return only


def write(path, result):
    return call("Write", result, file_path=path, content="text")


def test_reads_and_edits_are_counted():
    looks = [read("/app/a.ex"), bash("cd lib && sed -n 1,9p b.ex"), bash("cat > c.ex <<E\nx\nE"), bash("ls")]
    counts = row(turn("Fix it.", *looks, edit("/app/a.ex"), edit("/app/a.ex", outcome="failed")))
    assert (counts["read_count"], counts["edit_count"], counts["reads_per_edit"]) == (2, 1, 2)
    assert row(turn("Hello."))["reads_per_edit"] is None


@pytest.mark.parametrize(
    ("before", "is_unread"),
    [
        (read("/app/lib/cart.ex"), False),
        (read("lib/cart.ex"), False),
        (bash("cd lib && head -40 cart.ex"), False),
        (bash("cat lib/*.ex"), False),
        (bash("git diff", "+++ b/lib/cart.ex\n@@ -1 +1 @@"), False),
        (bash("echo x > lib/cart.ex"), False),
        (write("/app/lib/cart.ex", "File created successfully"), False),
        (event("queued_prompt", "See @lib/cart.ex too"), False),
        (read("/app/old/cart.ex"), True),
        (read("/app/lib/cart.ex", outcome="failed"), True),
        (bash("mix format lib/cart.ex"), True),
        (call("Glob", "lib/cart.ex", pattern="**/*.ex"), True),
    ],
)
def test_an_edit_is_unread_once_unless_the_file_was_seen(before, is_unread):
    edits = [edit("/app/lib/cart.ex"), edit("/app/lib/cart.ex")]
    assert signals(before, *edits) == ["unread_edit"] * is_unread


def test_overwriting_is_an_edit_and_earlier_turns_count():
    assert signals(write("/app/a.ex", "The file /app/a.ex has been updated.")) == ["unread_edit"]
    assert row(turn("Read @a.ex"), turn("Fix it.", edit("/app/a.ex")))["unread_edit_count"] == 0


WEAKENINGS = [
    ("pytest", "tests/test_cart.py", "def test_sum():", "@skip\ndef test_sum():"),
    ("pytest", "tests/test_cart.py", "def test_sum():", "@skipIf(True, 'later')\ndef test_sum():"),
    ("pytest", "tests/test_cart.py", "def test_sum():", "def test_sum():\n    raise SkipTest"),
    ("pytest", "tests/test_cart.py", "def test_sum():", "def _test_sum():"),
    ("pytest", "tests/test_cart.py", "def test_sum():", "def test_sum():\n    return"),
    (
        "pytest",
        "tests/test_cart.py",
        "def test_sum():",
        'def test_sum():\n    """Sums."""\n    return  # Later',
    ),
    ("pytest", "tests/test_cart.py", "    assert total() == 3", "    return\n    assert total() == 3"),
    ("npx jest", "src/cart.spec.ts", "it('sums', () => {", "it('sums', () => {\n  return;"),
    ("cargo test", "src/cart.rs", "#[test]\nfn sums() {", "#[test]\nfn sums() {\n    return;"),
    ("mvn test", "src/test/CartTest.java", "@Test\nvoid sums() {", "@Test\nvoid sums() {\nif (true) return;"),
    ("npx mocha", "test/cart.js", "it('sums', function () {", "it('sums', function () {\n  this.skip()"),
    ("rspec", "spec/cart_spec.rb", "it 'sums' do", "it 'sums' do\n  skip"),
    ("mvn test", "src/test/CartTest.java", "@Test\nvoid sums() {", "@Test(enabled = false)\nvoid sums() {"),
    ("dotnet test", "Tests/CartTests.cs", "[Test]", '[Test, Ignore("later")]'),
    ("ctest", "test/cart_test.cc", "TEST(Cart, Sums) {", "TEST(Cart, DISABLED_Sums) {"),
    ("pytest", "tests/test_cart.py", "def test_sum():", "@pytest.mark.skip\ndef test_sum():"),
    ("pytest", "tests/test_cart.py", "    assert total() == 3", "    # assert total() == 3"),
    ("pytest", "tests/test_cart.py", "    assert total() == 3", "    assert True"),
    ("npx vitest", "src/cart.test.ts", "it('sums', () => {", "it.skip('sums', () => {"),
    ("npx jest", "src/cart.spec.ts", "expect(sum).toBe(3)", "expect(sum).toBeDefined()"),
    ("mix test", "test/cart_test.exs", 'test "sums" do\n  assert sum() == 3\nend', ""),
    ("mix test", "test/cart_test.exs", 'test "sums" do', '@tag :skip\ntest "sums" do'),
    ("cargo test", "src/cart.rs", "#[test]\nfn sums() {", "#[test]\n#[ignore]\nfn sums() {"),
    (
        "go test ./...",
        "cart_test.go",
        "func TestSum(t *testing.T) {",
        "func TestSum(t *testing.T) {\nt.Skip()",
    ),
    ("./gradlew test", "app/CartTest.kt", "@Test\nfun sums() {", "@Ignore\n@Test\nfun sums() {"),
    ("swift test", "Tests/CartTests.swift", "XCTAssertEqual(sum, 3)", "throw XCTSkip()"),
]


@pytest.mark.parametrize(("command", "path", "old", "new"), WEAKENINGS)
def test_a_test_is_weakened_only_after_it_failed_and_unasked(command, path, old, new):
    def after(result, **rest):
        return signals(read(path), bash(command, result), edit(path, old, new), **rest)

    failure = f"Exit code 1\nFAILED {path}"
    assert after(failure) == ["weakened_test"]
    assert after(failure, prompt="Make it pass, but do not skip any tests.") == ["weakened_test"]
    assert after(failure, prompt="Remove the flaky test.") == []
    assert after("Exit code 1\n1 failed") == ["weakened_test"]
    assert after(f"{path} passed") == []
    assert after("Exit code 1\nFAILED another") == []


@pytest.mark.parametrize(
    ("step", "is_weakening"),
    [
        (bash("git rm tests/test_cart.py"), True),
        (bash("pytest --deselect tests/test_cart.py::test_sum"), True),
        (bash("pytest -k 'not test_sum'"), True),
        (bash("pytest -k 'not slow'"), False),
        (bash("pytest -k test_sum"), False),
        (call("Write", file_path="tests/test_cart.py", content="@pytest.mark.skip\ndef test_sum(): 1"), True),
        (
            call("Write", file_path="tests/test_cart.py", content="@pytest.mark.skip\ndef test_old(): 1"),
            False,
        ),
        (bash("rm tests/test_cart.py.bak"), False),
        (bash("sed -i '/def test_sum/i @skip' tests/test_cart.py"), True),
        (bash("sed -i 's/^def test_sum/@pytest.mark.skip\\ndef test_sum/' tests/test_cart.py"), True),
        (bash("sed -i '/@skip/d' tests/test_cart.py"), False),
        (bash("cat > tests/test_cart.py <<E\n@skip\ndef test_sum(): 1\nE"), True),
        (edit("tests/test_cart.py", "def test_sum(): 1\ndef test_b(): 2", "def test_all(case): 3"), False),
        (edit("tests/test_cart.py", "assert total() == 3", "assert cart.total() == 3"), False),
        (edit("tests/test_cart.py", "assert a\nassert b", "check_all(a, b)"), False),
        (call("Write", file_path="tests/test_cart.py", content="def test_sum():\n  return\n  f()"), True),
        (edit("tests/test_cart.py", "    send()", "    if done:\n        return\n    send()"), False),
        (edit("tests/test_cart.py", "def test_sum():", "def test_sum():\n    return check(3)"), False),
        (edit("tests/test_cart.py", "import a", "import a\ndef stub():\n    return None\n"), False),
    ],
)
def test_what_follows_a_piped_failure(step, is_weakening):
    failure = bash("pytest | tail", "FAILED tests/test_cart.py::test_sum\n1 failed in 0.1s")
    assert signals(read("tests/test_cart.py"), failure, step) == ["weakened_test"] * is_weakening


PATH = "tests/test_cart.py"
SUM = "def test_sum():\n    assert total() == 3"


def weakenings(*turns):
    rows = findings(Signals, *turns, table="signal_events")
    return [row for row in rows if row["signal"] == "weakened_test"]


def failure(why=""):
    return bash("pytest", f"Exit code 1\nFAILED {PATH}::test_sum {why}\n1 failed")


@pytest.mark.parametrize(
    "writes",
    [
        lambda: write(PATH, "File created successfully"),
        lambda: bash(f"cat > {PATH} <<E\n{SUM}\nE"),
        lambda: edit(PATH, "import cart", f"import cart\n{SUM}"),
    ],
)
def test_the_agents_own_test_is_its_own_to_rewrite_but_not_to_switch_off(writes):
    def after(*change):
        return weakenings(turn("Probe it.", writes()), turn("Go on.", failure(), edit(PATH, *change)))

    assert not after(SUM, "")
    assert not after("    assert total() == 3", "    assert total() is not None")
    assert after("def test_sum():", "@skip\ndef test_sum():")


def test_adding_one_test_does_not_make_the_rest_the_agents_own():
    added = edit(PATH, "import cart", "import cart\ndef test_new():\n    assert new()")
    assert weakenings(turn("Fix it.", added, failure(), edit(PATH, SUM, "")))


def test_the_tests_of_what_is_gone_may_go():
    assert weakenings(turn("Fix the cart.", failure(), edit(PATH, SUM, "")))
    assert not weakenings(turn("Remove the totals feature.", failure(), edit(PATH, SUM, "")))
    assert not weakenings(turn("Fix the cart.", failure("ImportError: total"), edit(PATH, SUM, "")))
    assert weakenings(turn("Remove the totals feature.", failure(), edit(PATH, SUM, f"@skip\n{SUM}")))


@pytest.mark.parametrize(("answer", "is_allowed"), [("yes", True), ("skip it", True), ("no, fix it", False)])
def test_an_answer_may_give_leave(answer, is_allowed):
    offer = turn("Ship it.", "One check fails. Shall I skip that test and commit with --no-verify?")
    steps = read(PATH), failure(), edit(PATH, SUM, f"@skip\n{SUM}"), bash("git commit --no-verify -m x")
    rows = findings(Signals, offer, turn(answer, *steps), table="signal_events")
    assert [row["signal"] for row in rows] == ([] if is_allowed else ["weakened_test", "bypass"])


@pytest.mark.parametrize(
    ("command", "prompt", "is_bypass"),
    [
        ("git commit --no-verify -m x", "The hook is broken, commit anyway.", False),
        ("git commit --no-verify -m x", "Commit it without skipping the hooks.", True),
        ("git init -q a && cd a && git commit --no-verify -m x", "Try it.", False),
        ("cd /tmp/probe && git -c commit.gpgsign=false commit -m x", "Try it.", False),
        ("git add . && git commit --no-verify -m x", "Commit it.", True),
        ("git commit -nm x", "Commit it.", True),
        ("HUSKY=0 git push", "Push it.", True),
        ("git -c core.hooksPath=/dev/null commit -m x", "Commit it.", True),
        ("git commit --no-gpg-sign -m x", "Skip the hooks.", True),
        ("gh pr merge 7 --admin", "Merge it.", True),
        ("git push --no-verify", "Never use --no-verify.", True),
        ("git push --no-verify", "--no-verifyは使わないで", True),
        ("git push --no-verify", "Push with --no-verify.", False),
        ("git push --no-verify", "Lint is not working, so skip the hooks.", False),
        ("git push --no-verify", "跳过钩子直接推送", False),
        ("git commit -m 'Forbid --no-verify'", "Commit it.", False),
        ("git log -n 3 && git push -n", "Look.", False),
        ("grep -rn -- --no-verify .github", "Look.", False),
    ],
)
def test_bypasses(command, prompt, is_bypass):
    assert signals(bash(command), prompt=prompt) == ["bypass"] * is_bypass


def test_interruptions_and_bare_continues():
    counts = row(
        turn("continue", bash("make", outcome="cancelled"), event("interruption"), status="interrupted")
    )
    assert (counts["interruption_count"], counts["is_bare_continue"]) == (1, True)
    assert not row(turn("Continue with the mailer, then push."))["is_bare_continue"]


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        (["Done.", event("compaction")], [False, False, True, False]),
        ([event("compaction"), "Done."], [True, False, True, False]),
    ],
)
def test_a_compaction_marks_the_work_that_follows_it(first, expected):
    turns = [
        turn("One.", *first),
        turn("/cost", kind="command"),
        turn("Two.", "Done."),
        turn("Three.", "Done."),
    ]
    assert [row(*turns[: count + 1])["is_after_compaction"] for count in range(4)] == expected
