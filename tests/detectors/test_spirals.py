import json

import pytest

from beast_ledger.models.detectors.settings import HEALTH_WEIGHTS, DetectorSettings
from beast_ledger.models.detectors.spirals.alerts import assess, steps_needed
from beast_ledger.models.detectors.spirals.detector import Spirals
from beast_ledger.models.detectors.spirals.steps import step_of
from tests.support.turns import bash, call, edit, event, findings, read, turn

BROKEN = "Exit code 1\nError: Cannot find module 'left-pad'"
NOT_FOUND = "<tool_use_error>String to replace not found in file.\nString: {}</tool_use_error>"
REFUSED = (
    "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nno"
)


def rounds(count, make):
    made = [make(number) for number in range(count)]
    return [step for steps in made for step in (steps if isinstance(steps, tuple) else (steps,))]


def alerts(*steps, **settings):
    return findings(Spirals, turn("Fix it.", *steps), table="spiral_alerts", **settings)


def health(*steps, **settings):
    return findings(Spirals, turn("Fix it.", *steps), table="call_health", **settings)[-1]


def fix(number):
    return edit("/app/cart.ex", f"old {number}", f"new {number}")


def grep(pattern):
    return call("Grep", "No matches found", pattern=pattern)


def write(content):
    return call("Write", "The file has been updated.", file_path="/app/a.kt", content=content)


def mcp(tool, result, **arguments):
    return call(f"mcp__{tool}", result, **arguments)


def fetch(page):
    return call("WebFetch", "Request failed with status code 403", "failed", url=f"https://a.example/{page}")


def serve(number):
    return bash("npm run dev", f"Command running in background with ID: b{number}", run_in_background=True)


NO_SERVER = "Exit code 7\ncurl: (7) Failed to connect to localhost port 3000"
SPIRALS = {
    "one request": ("repeated_call", rounds(4, lambda n: bash("curl localhost:3000/cart", "[]"))),
    "one dead server": ("repeated_call", rounds(4, lambda n: bash("curl localhost:3000/health", NO_SERVER))),
    "one silent failure": ("repeated_call", rounds(4, lambda n: bash("curl -s :3000", "Exit code 7"))),
    "one container list": ("repeated_call", rounds(4, lambda n: bash("docker ps", "CONTAINER ID"))),
    "a stopped daemon": (
        "repeated_call",
        rounds(4, lambda n: bash("docker logs web", "Exit code 1\nIs the docker daemon running?")),
    ),
    "one silent command": ("repeated_call", rounds(4, lambda n: bash("npx tsc --noEmit"))),
    "one launch": ("repeated_call", rounds(4, serve)),
    "one page": (
        "repeated_call",
        rounds(4, lambda n: mcp("web__navigate", "Loaded the page titled Cart", url="/cart")),
    ),
    "one subagent": ("repeated_call", rounds(4, lambda n: call("Task", "Not found.", prompt="Find it"))),
    "inside a subagent": ("repeated_call", rounds(4, lambda n: bash("make", BROKEN, agent_id="helper"))),
    "a test named like a poll": (
        "repeated_call",
        rounds(
            4, lambda n: bash("cargo test status", "Exit code 101\nrunning 1 test\ntest status ... FAILED")
        ),
    ),
    "a failure known only by its flag": (
        "same_error",
        rounds(4, lambda n: (fix(n), bash("mix compile", "não compila", outcome="failed"))),
    ),
    "one test failing amid new debug output": (
        "same_error",
        rounds(6, lambda n: (fix(n), bash("mix test", f"  1) test sums (CartTest)\n{'x' * n}\n1 failure"))),
    ),
    "one compile error in changing code": (
        "same_error",
        rounds(6, lambda n: (fix(n), bash("cargo check", f"error[E0499]: cannot borrow `a`\n| v{n}"))),
    ),
    "one error, with a read and an edit before each run": (
        "same_error",
        rounds(4, lambda n: (read("/app/cart.ex", str(n)), fix(n), bash("make", BROKEN))),
    ),
    "one output through filter after filter": (
        "same_error",
        rounds(6, lambda n: bash(f"make 2>&1 | tail -{n + 5}", "Error: no rule for app")),
    ),
    "one missing page": ("repeated_call", rounds(4, lambda n: fetch("cart"))),
    "edits that fail in several ways": (
        "same_error",
        rounds(4, lambda n: edit("/app/a.ts", f"x{n}", result=f"Found {n + 2} matches", outcome="failed")),
    ),
    "a server error after each edit": (
        "same_error",
        rounds(4, lambda n: (fix(n), bash("sleep 2 && curl -i :3000", "HTTP/1.1 500 Oops"))),
    ),
    "a server restarted in vain": (
        "same_error",
        rounds(4, lambda n: (bash(f"kill {n}"), serve(n), bash("sleep 3; curl :3000", NO_SERVER))),
    ),
    "a restart and a request in one": (
        "same_error",
        rounds(4, lambda n: bash(f"pkill node; npm start & sleep {n}; curl :3000", NO_SERVER)),
    ),
    "one denial after another": (
        "same_error",
        rounds(4, lambda n: bash(f"tool{n}", f"tool{n} requires approval", outcome="refused")),
    ),
    "restarts that change nothing": (
        "cycle",
        rounds(3, lambda n: (bash("pkill node"), serve(n), bash("sleep 3; curl :3000", "old page"))),
    ),
    "reloading and looking": (
        "cycle",
        rounds(
            3, lambda n: (mcp("web__navigate", "Loaded the page titled Cart"), mcp("web__snapshot", "Empty"))
        ),
    ),
    "a click that does nothing": (
        "cycle",
        rounds(3, lambda n: (mcp("web__click", "ok"), mcp("web__snapshot", "button Pay"))),
    ),
    "a file that the client says is unchanged": (
        "rereading",
        rounds(4, lambda n: read("/app/a.ts", "File unchanged since last read." if n else "1\ta")),
    ),
    "one failing command": ("repeated_call", rounds(4, lambda n: bash("npm start", BROKEN))),
    "one search": ("repeated_call", rounds(4, lambda n: grep("total"))),
    "one look": ("repeated_call", rounds(4, lambda n: bash("git status", "clean"))),
    "one write": ("repeated_call", rounds(4, lambda n: write("same"))),
    "one denial": ("repeated_call", rounds(4, lambda n: bash("make", "This command requires approval"))),
    "an error in another language": (
        "repeated_call",
        rounds(4, lambda n: bash("./gradlew build", f"Exit code 1\nシンボルを見つけられません\n{n}.2s")),
    ),
    "a piped failure with changing times": (
        "same_error",
        rounds(
            6, lambda n: (fix(n), bash("mix test | tail", f"Finished in 0.{n} seconds\n3 tests, 1 failure"))
        ),
    ),
    "an error that moves down the file": (
        "same_error",
        rounds(
            4,
            lambda n: (
                fix(n),
                bash("cargo build", f"Exit code 101\nerror[E0382]: moved\n --> a.rs:{n + 9}:5"),
            ),
        ),
    ),
    "one error under other flags": ("same_error", rounds(4, lambda n: bash(f"npm start --try{n}", BROKEN))),
    "edits that miss": (
        "same_error",
        rounds(4, lambda n: (read("/app/a.ts"), edit("/app/a.ts", f"x{n}", result=NOT_FOUND.format(n)))),
    ),
    "a dead browser": ("same_error", rounds(4, lambda n: mcp("browser__click", "Error: closed", ref=n))),
    "two searches": ("cycle", rounds(3, lambda n: (grep("cart"), grep("basket")))),
    "three looks": ("cycle", rounds(3, lambda n: (grep("cart"), read("/app/a.ts"), bash("ls", "a.ts")))),
    "undone and redone": ("edit_undone", [edit("/app/a.ts", *pair) for pair in ("ab", "ba", "ab")]),
    "undone as both forms fail": (
        "edit_undone",
        rounds(
            3, lambda n: (edit("/app/a.ts", *("ba" if n % 2 else "ab")), bash("make", f"Exit code {n + 1}"))
        ),
    ),
    "two versions written in turn": ("edit_undone", [write(content) for content in "abab"]),
    "one file": ("rereading", rounds(4, lambda n: (read("/app/a.ts"), grep(f"name{n}")))),
    "overlapping lines": (
        "rereading",
        rounds(4, lambda n: read("/app/a.ts", str(n), offset=n + 9, limit=60)),
    ),
    "a remedy that changes nothing": (
        "no_effect",
        rounds(3, lambda n: (bash(f"pod install --try{n}", "Installed"), bash("./app --about", "old " * 40))),
    ),
}
HEALTHY = {
    "an error that comes and goes": rounds(
        7, lambda n: (fix(n), bash("make", f"Exit code {n}" if n % 2 else BROKEN))
    ),
    "debugging one test": rounds(
        5, lambda n: (fix(n), bash("mix test", f"  1) test sums (CartTest)\nleft: {n}\n1 failure"))
    ),
    "debugging through the shell": rounds(
        5,
        lambda n: (bash(f"sed -i s/a/{n}/ a.ex"), bash("mix test", f"  1) test sums (CartTest)\nleft: {n}")),
    ),
    "a count that hides which test failed": rounds(
        5, lambda n: (fix(n), bash("mix test | tail -1", "3 tests, 1 failure"))
    ),
    "a bare exit code after each edit": rounds(5, lambda n: (fix(n), bash("./verify", "Exit code 1"))),
    "an old error while file after file is ported": rounds(
        8, lambda n: (edit(f"/app/{n}.ts"), bash("npx tsc", BROKEN))
    ),
    "a failure spread among other work": rounds(
        4, lambda n: (bash("make", BROKEN), *rounds(3, lambda m: read(f"/app/{n}{m}.ts")))
    ),
    "denials spread among other work": rounds(
        5, lambda n: (bash(f"tool{n}", "This command requires approval"), read(f"/{n}.ts"), grep(f"a{n}"))
    ),
    "a look now and then": rounds(
        5, lambda n: (bash("git status", "clean"), read(f"/{n}.ts"), grep(f"a{n}"))
    ),
    "going back to a file now and then": rounds(
        4, lambda n: (read("/app/a.ts"), *rounds(4, lambda m: grep(f"a{n}{m}")))
    ),
    "reading one failure through a few filters": rounds(
        5, lambda n: bash(f"make 2>&1 | tail -{n + 5}", "Error: no rule for app")
    ),
    "a shell that complains before every command": rounds(
        8, lambda n: bash(f"node {n}.js", "/home/dev/.zshenv:3: command not found: pyenv")
    ),
    "pages that turn a fetch away": rounds(8, fetch),
    "records that are not there": rounds(
        8, lambda n: mcp("tracker__get_issue", "Error: Entity not found", id=n)
    ),
    "paths that a service does not have": rounds(
        8, lambda n: bash(f"gh api repos/a/b/contents/{n}", "Exit code 1\ngh: Not Found (HTTP 404)")
    ),
    "errors that share only a heading": rounds(
        8, lambda n: mcp("box__execute", f"Error: the script failed\nno name v{n}", code=f"v{n}")
    ),
    "screenshots": rounds(8, lambda n: mcp("sim__screenshot", "[image]")),
    "reloading and taking a screenshot": rounds(
        6, lambda n: (mcp("web__navigate", "Loaded the page titled Cart"), mcp("web__screenshot", "[image]"))
    ),
    "capturing and viewing a screen": rounds(
        6, lambda n: (bash("./capture next", "Saved."), read("/tmp/shot.png", "[image]"))
    ),
    "stepping a debugger": rounds(8, lambda n: mcp("debugger__step", "ok")),
    "keeping a list": rounds(8, lambda n: call("TodoWrite", "Todos have been modified.", todos=[])),
    "calling a teammate": rounds(
        8, lambda n: call("SendMessage", "Message sent.", to="lead", message="Ready")
    ),
    "idling aloud": rounds(14, lambda n: bash("echo waiting", "waiting")),
    "masked output": rounds(8, lambda n: bash("./new-token", "[REDACTED]")),
    "watching a file that a subagent writes": [
        call("Agent", "Launched.", prompt="Port it"),
        *rounds(4, lambda n: (read("/app/notes.md"), bash("ls out", "a.js"))),
    ],
    "seeing a test fail without the fix": [
        *(edit("/app/a.ts", "a", "b"), edit("/app/a.ts", "b", "a")),
        *(bash("make", BROKEN), edit("/app/a.ts", "a", "b")),
    ],
    "scripts whose paths sound like remedies": rounds(
        4, lambda n: (bash(f"node skills/cache/{n}.js", "Done"), bash("./app --about", "old " * 40))
    ),
    "three tries at a fix": rounds(3, lambda n: (fix(n), bash("make", BROKEN))),
    "making sure that a name is gone": [
        grep(name) for name in ("cartTotal", "cart_total", "CartTotal", "cart-total")
    ],
    "a look between routine steps": rounds(
        5, lambda n: (bash(f"git merge b{n}", "Done"), bash("git status", "clean"))
    ),
    "rendering and reading a page": rounds(
        5, lambda n: (bash(f"typeset --pass {n}", "ok"), bash("./show page1", "Title " * 30))
    ),
    "idling while a subagent works": [
        call("Agent", "Launched.", prompt="Port it"),
        *rounds(5, lambda n: read(f"/app/{n}.ts")),
        *rounds(6, lambda n: bash("git status", "clean")),
    ],
    "putting a fault in to try each test": rounds(
        2,
        lambda n: (
            edit("/app/a.ts", "a", "b"),
            bash("make", BROKEN),
            edit("/app/a.ts", "b", "a"),
            bash("make", "ok"),
        ),
    )[:7],
    "upgrading one package at a time": rounds(
        6, lambda n: (bash(f"cargo update p{n}", "ok"), bash("just test", "ok " * 50))
    ),
    "polling between other work": rounds(
        6, lambda n: (bash(f"node {n}.js", "ok"), bash("sleep 9; ./job", "busy"))
    ),
    "stashing a fix that took three runs": [
        *rounds(3, lambda n: bash(f"go test -run A{'a' * n}", f"--- FAIL: TestTotal\nv{n}")),
        *(fix(1), bash("go test ./...", "ok"), bash("git stash && go test", "--- FAIL: TestTotal")),
    ],
    "polling a service": rounds(14, lambda n: bash("curl :80/jobs/1", '{"state": "queued"}')),
    "polling a script": rounds(14, lambda n: bash("./deploy-status.sh", "Exit code 1\nstill deploying")),
    "polling a tool": rounds(14, lambda n: mcp("host__get_deployment", "BUILDING")),
    "polling a process": rounds(14, lambda n: bash("pgrep cargo", "Exit code 1")),
    "polling for a job's output": [serve(0), *rounds(14, lambda n: bash("ls dist", "a.js"))],
    "polling a screen": rounds(8, lambda n: (bash("sleep 2"), mcp("web__screenshot", "[image]"))),
    "an old error in a log": rounds(8, lambda n: (fix(n), bash("sleep 2; tail dev.log", "Error: old news"))),
    "restarting after each edit": rounds(
        8, lambda n: (fix(n), bash("pkill node"), serve(n), bash("sleep 3; curl :3000", "ok"))
    ),
    "a silent check after each edit": rounds(8, lambda n: (fix(n), bash("npx tsc --noEmit"))),
    "pressing a key": rounds(14, lambda n: mcp("web__press_key", "ok", key="Tab")),
    "one verdict with other causes": rounds(
        6, lambda n: (fix(n), bash("./gradlew test", f"Exit code 1\nNo v{n}\nBUILD FAILED in 3s"))
    ),
    "test first, one at a time": rounds(
        6, lambda n: (fix(n), bash("mix test", f"  1) test case{n} (CartTest)\n1 failure"))
    ),
    "denials with work between": rounds(
        6, lambda n: (fix(n), bash(f"tool{n}", "This command requires approval", outcome="refused"))
    ),
    "polling a job": rounds(14, lambda n: call("BashOutput", "running", bash_id="1")),
    "polling CI": rounds(14, lambda n: bash("gh pr checks 7", "Exit code 8\nbuild pending")),
    "polling with sleep": rounds(14, lambda n: bash("sleep 5 && ./ready.sh", "Exit code 1\nError: not yet")),
    "polling between sleeps": rounds(
        8, lambda n: (bash("sleep 5"), bash("curl :80", "Exit code 7\nrefused"))
    ),
    "polling a log": rounds(14, lambda n: read("/tmp/tasks/1.output")),
    "polling pods": rounds(14, lambda n: bash("kubectl get pods", "web Pending")),
    "cancelled siblings": rounds(
        14, lambda n: bash("make", "<tool_use_error>Sibling tool call errored</tool_use_error>")
    ),
    "distinct edits to one file": rounds(30, fix),
    "one edit across files": rounds(30, lambda n: edit(f"/app/{n}.ts")),
    "one batch that fails": [rounds(14, lambda n: bash(f"node {n}.js", BROKEN))],
    "paging": rounds(14, lambda n: read("/app/a.ts", str(n), offset=n * 100 + 1, limit=100)),
    "reading after each edit": rounds(8, lambda n: (fix(n), read("/app/cart.ex", str(n)))),
    "passing after each edit": rounds(8, lambda n: (fix(n), bash("mix test", "3 tests, 0 failures " * 9))),
    "fewer failures each time": rounds(6, lambda n: (fix(n), bash("jest", f"Exit code 1\n{9 - n} failed"))),
    "another error each time": rounds(
        6, lambda n: (fix(n), bash("go vet", f"Exit code 1\na.go:3:1: undefined: v{n}\nFAIL app"))
    ),
    "varied retries": rounds(14, lambda n: bash(f"pip install a{n}", f"Exit code 1\nERROR: no a{n}")),
    "varied searches": rounds(14, lambda n: grep(f"name{n}")),
    "silent misses": rounds(8, lambda n: bash(f"which tool{n}", "Exit code 1")),
    "red then green": rounds(5, lambda n: (bash("make", BROKEN), fix(n), bash("make", "ok"), fix(n + 9))),
    "clicking through pages": rounds(8, lambda n: (mcp("web__click", "ok"), mcp("web__screenshot", ""))),
    "swiping": rounds(14, lambda n: bash("adb shell input swipe 0 9 0 0")),
    "proving that a test needs the fix": [
        *(edit("/app/a.ts", "a", "b"), bash("make", "ok")),
        *(edit("/app/a.ts", "b", "a"), bash("make", BROKEN)),
        *(edit("/app/a.ts", "a", "b"), bash("make", "ok")),
    ],
    "the user steering": rounds(5, lambda n: (bash("make", BROKEN), bash("rm x", REFUSED))),
    "one try for each agent": rounds(8, lambda n: bash("make", BROKEN, agent_id=f"agent-{n}")),
}


@pytest.mark.parametrize("case", SPIRALS)
def test_a_spiral_alerts_once_with_its_kind(case):
    kind, steps = SPIRALS[case]
    assert [alert["kind"] for alert in alerts(*steps)] == [kind]


@pytest.mark.parametrize("case", HEALTHY)
def test_ordinary_repetition_is_quiet(case):
    assert alerts(*HEALTHY[case]) == []


def test_an_alert_names_the_call_the_error_and_the_calls():
    steps = rounds(4, lambda n: bash("cd /app && npm start", BROKEN))
    (alert,) = alerts(*steps)
    assert (
        alert["reason"] == "`npm start` ran 4 times with the same error: Error: Cannot find module 'left-pad'"
    )
    assert alert["tool_call_ids"] == [step.id for step in steps]


@pytest.mark.parametrize(
    ("result", "error"), [(BROKEN, "Error: Cannot find module 'left-pad'"), ("left-pad is ready", "")]
)
def test_a_summary_holds_no_tool_output(result, error):
    played = turn("Fix it.", *rounds(4, lambda n: bash("npm start", result)))
    *_, alert = assess([step_of(each, "prompt") for each in played.calls], None, DetectorSettings())
    assert alert.error == error
    assert "left-pad" not in alert.summary
    assert alert.reason.startswith(alert.summary)


def test_what_the_user_asks_for_again_is_no_spiral():
    turns = [turn("Run it again.", bash("make", BROKEN)) for _ in range(14)]
    for count in range(1, 15):
        assert findings(Spirals, *turns[:count], table="spiral_alerts") == []


@pytest.mark.parametrize(
    ("prompt", "is_asked"),
    [
        ("Run it five times.", True),
        ("run the suite 10x and tell me how often it fails", True),
        ("Please rerun that test a few more times", True),
        ("Check that it isn't flaky.", True),
        ("Is the login test flaky?", True),
        ("I want 6 consecutive green runs before we merge", True),
        ("Keep retrying until the registry is back", True),
        ("call the endpoint repeatedly", True),
        ("Ejecuta el test cinco veces", True),
        ("Führe den Test fünfmal aus", True),
        ("把测试跑五遍", True),
        ("テストを5回実行して", True),
        ("Run the tests.", False),
        ("Don't run it five times, think first.", False),
        ("It has failed five times now. Fix it.", False),
        ("I've told you three times to fix the build", False),
    ],
)
def test_repeats_that_the_user_asked_for_are_no_spiral(prompt, is_asked):
    def found(*turns):
        return bool(findings(Spirals, *turns, table="spiral_alerts"))

    repeats = rounds(6, lambda n: bash("make", BROKEN))
    assert found(turn(prompt, *repeats)) is not is_asked
    assert found(turn("Build it.", event("queued_prompt", prompt), *repeats)) is not is_asked
    assert found(turn(prompt, "Ready."), turn("continue", *repeats)) is not is_asked
    assert found(turn(prompt, "Done."), turn("Now fix it.", *repeats))
    assert found(turn(prompt, *rounds(4, lambda n: (fix(n), bash("make", BROKEN)))))


@pytest.mark.parametrize(("cooldown", "expected"), [(10, [3, 13, 23]), (15, [3, 18])])
def test_each_agent_has_its_own_cooldown(cooldown, expected):
    steps = rounds(25, lambda n: (bash("make", BROKEN), bash("make", BROKEN, agent_id="helper")))
    fired = [alert["tool_call_id"] for alert in alerts(*steps, cooldown=cooldown)]
    assert fired == [steps[2 * index + agent].id for index in expected for agent in (0, 1)]


@pytest.mark.parametrize(
    ("signal", "steps", "expected"),
    [
        ("file_revisits", rounds(4, lambda n: read("/app/a.ts")), 0.6),
        ("bash_errors", [bash("make | tail", "error: no"), bash("cat log.txt", "error: no")], 0.5),
        ("tool_diversity", rounds(4, fix), 0),
        ("blind_retries", rounds(4, lambda n: bash("make", BROKEN)), 0.25),
        ("null_edits", [edit("/app/a.ts", "x", "x"), write("a"), write("a"), write("b")], 0.5),
        ("null_edits", [read("/app/cart.ex"), fix(1), read("/app/cart.ex"), fix(2)], 0.75),
        ("compressibility", rounds(12, fix), 1),
    ],
)
def test_signals(signal, steps, expected):
    assert health(*steps)[signal] == pytest.approx(expected)


def test_health_follows_the_settings():
    stuck = rounds(12, lambda n: bash("make", BROKEN))
    assert health(*stuck)["health"] < 0.45
    assert health(*stuck, *rounds(4, fix), window=4)["bash_errors"] == 1
    only_errors = dict.fromkeys(HEALTH_WEIGHTS, 0) | {"bash_errors": 2}
    assert [each["kind"] for each in alerts(*HEALTHY["varied retries"], weights=only_errors)] == [
        "low_health"
    ]
    assert alerts(*HEALTHY["varied retries"], weights=only_errors, threshold=0) == []
    assert Spirals.settings_used(DetectorSettings(("just",))) is None
    assert Spirals.settings_used(DetectorSettings(cooldown=3)) is not None


@pytest.mark.parametrize("case", SPIRALS)
def test_a_hook_with_only_stored_steps_alerts_alike(case):
    played = turn("Fix it.", *SPIRALS[case][1])
    replayed = [
        (row["tool_call_id"], row["reason"]) for row in findings(Spirals, played, table="spiral_alerts")
    ]
    settings, lines, live, alerted_at = DetectorSettings(), [], [], None
    for number, each in enumerate(played.calls):
        lines.append(json.dumps(step_of(each, "prompt")))
        steps = [json.loads(line) for line in lines[-steps_needed(settings) :]]
        *_, alert = assess(steps, None if alerted_at is None else number - alerted_at, settings)
        if alert:
            live.append((each.id, alert.reason))
            alerted_at = number
    assert live == replayed


@pytest.mark.parametrize(
    ("look", "said"),
    [
        (lambda n: bash("shop --help", "old"), "`shop --help` gave the same output 3 times"),
        (
            lambda n: bash(f"shop --help | head -{n + 5}", "old " * (30 + n)),
            "`shop --help` gave output that began the same way 3 times",
        ),
    ],
)
def test_output_is_called_the_same_only_when_it_is(look, said):
    (alert,) = alerts(*rounds(3, lambda n: (bash(f"uv tool install v{n}", "Installed"), look(n))))
    assert alert["reason"].startswith(said)
