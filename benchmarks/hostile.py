"""Redaction and every detector on hostile text: four times the text must not cost much over four times."""

import time
from collections.abc import Callable

from beast_ledger.models.detectors.settings import DetectorSettings
from beast_ledger.models.text.clipping import keep_input, keep_result
from beast_ledger.models.text.redaction import redact
from beast_ledger.models.transcript import tools
from beast_ledger.models.transcript.turn import Call, Message, Turn
from beast_ledger.pipelines.sources.claude_code_rows import without_context
from beast_ledger.pipelines.steps.scoring.detectors import all_detectors

_UNITS = (
    *("\n", " ", "a", "a ", ". ", "- a\n", '"', '"`', "`", "```sh\n", "\\", "\x1b[", "<system-reminder>"),
    *("a;", "$(", "<<E\n", "cd a && ", "sleep 1;", "; SKIP=a", "open(", "it.skip(", "not skip test "),
    *("1 error\n", "error: 1\n", "❌ failed\n", "- fixed\n", "tests pass not ", "test pasa ", "测试通过不"),
    *("let me ", "still ", "让我", "el der je não voy a "),
    *("password=", 'token="', "://a:", "://a", "sk-", "eyJ", "eyJaaaaaaaaa.", "curl ", "--password "),
    *("pass", "key=", "secret_a", "mysql ", "login ", "://a:@", "-1meyJ", "cookie: a=", "token: value"),
    *(
        "password is ",
        "secret: |\n  a\n",
        "kind: secret data:\n",
        "redis-cli -a ",
        " -p",
        "echo a|",
        "key a1",
    ),
    *(
        "re_a1b2/",
        "aA1+",
        "token_",
        "password for ",
        "密码",
        "password: |\n",
        "pass" + " " * 20,
        "a1." * 9 + " ",
    ),
    "-----BEGIN " + "PRIVATE KEY-----",
)
_SMALL, _LARGE = 8_000, 32_000  # The archive keeps no more of any one text.
_WORST_GROWTH = 8
_TOO_QUICK_TO_TELL = 0.005


def _call(position: int, tool: str, text: str, *arguments: str) -> Call:
    kind = tools.kind_of(tool)
    kept, digest = keep_input(dict.fromkeys(arguments, f"{text}{position}") | {"file_path": "/app/test_a.py"})
    result, result_digest, chars = keep_result(text, kind)
    where = (str(position), position, str(position), None)
    return Call(*where, tool, kind, kept, digest, "ok", result, result_digest, chars, None, "/app")


def _detect(text: str) -> None:
    detectors = [detector(DetectorSettings()) for detector in all_detectors()]
    for start in (0, 10):
        turn = Turn(str(start), start, "human", "finished", text)
        turn.calls = [
            _call(start + 1, "Grep", text, "pattern"),
            _call(start + 2, "Edit", text, "old_string", "new_string"),
            _call(start + 3, "Bash", text, "command"),
        ]
        turn.messages = [Message("reply", start + 4, None, f"Fixed. {text}", 1)]
        for detector in detectors:
            detector.observe(turn)


def _ingest(text: str) -> None:
    redact(without_context(text * 32))  # These see text before it is clipped.


def _seconds(work: Callable[[str], None], unit: str, size: int) -> float:
    times = []
    for attempt in range(3):
        text = unit * (size // len(unit) - attempt)  # Never the same text twice, as commands are cached.
        started = time.process_time()
        work(text)
        times.append(time.process_time() - started)
    return min(times)


def main() -> None:
    rows = []
    for work in (_ingest, _detect):
        for unit in _UNITS:
            small, large = (_seconds(work, unit, size) for size in (_SMALL, _LARGE))
            if large > _TOO_QUICK_TO_TELL:
                rows.append((large / small, large, work.__name__[1:], unit))
    print("growth  seconds  (the five that grow most, and the slowest)")
    for growth, seconds, name, unit in [*sorted(rows, reverse=True)[:5], max(rows, key=lambda row: row[1])]:
        print(f"{growth:6.1f}  {seconds:7.3f}  {name} {unit!r}")
    raise SystemExit(max(rows)[0] > _WORST_GROWTH)


if __name__ == "__main__":
    main()
