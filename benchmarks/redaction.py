"""What redaction misses of a secret scanner's rules, and what it wrongly hides in the corpus."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from beast_ledger.hooks.exclusion import hashed
from beast_ledger.models.text.redaction import redact, secret_spans, use_scanner
from beast_ledger.pipelines.sources.scanner import clue_scanner
from benchmarks.secret_oracle import cases
from training.corpus import HERE, SHARED, load_sessions, sources

_CREDENTIALS = HERE / "labels" / "credentials.txt"
_NOT_STORED = ("image", "document", "thinking", "redacted_thinking")
_SEEDS = range(10, 15)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for each in value:
            yield from _strings(each)
    elif isinstance(value, dict) and value.get("type") not in _NOT_STORED:
        yield from _strings(list(value.values()))


def hidden_values(folders: Iterable[Path]) -> Iterator[str]:
    """Each value that is hidden in a prompt, reply, call or result, once for each text that holds it."""
    use_scanner(clue_scanner())
    for path in (path for folder in folders for path in sorted(folder.rglob("*.jsonl"))):
        for line in path.read_bytes().splitlines():
            with suppress(ValueError, KeyError, TypeError):
                row = json.loads(line)
                for text in (
                    _strings(row["message"]["content"]) if row["type"] in ("user", "assistant") else ()
                ):
                    data = text.encode("utf-8", "replace")
                    yield from {
                        data[begin:end].decode("utf-8", "replace") for begin, end in secret_spans(data)
                    }


def false_ones(values: Iterable[str]) -> list[str]:
    """A value counts as false unless it is labelled a credential, or a stand-in for one."""
    known = set(_CREDENTIALS.read_text().splitlines())
    return [value for value in values if hashed(value) not in known]


def main() -> None:
    made = [case for seed in _SEEDS for case in cases(seed)]
    missed = Counter(case.clue for case in made if case.survives_in(redact(case.text)))
    for clue, count in Counter(case.clue for case in made).items():
        rules = len({case.rule for case in made if case.clue == clue})
        print(f"told by {clue}: {count - missed[clue]} of {count} hidden, from {rules} rules")
    turns = sum(len(session.turns) for session in load_sessions())
    values = list(hidden_values(sources(SHARED, set_aside=False)))
    print(f"corpus: {len(values)} hidden in {turns} turns, {len(false_ones(values))} falsely")


if __name__ == "__main__":
    main()
