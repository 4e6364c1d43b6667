"""Words the outcomes as the tables of the README and the detectors page."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from beast_ledger.models.statistics.intervals import Rate, clustered_rate
from benchmarks.accuracy.outcomes import Outcome, SetAside
from training.corpus import HERE, read_labels

_FEWEST = 10  # With fewer cases, a share is not given.
_BANDS = ((0.2, 0.4), (0.4, 0.6), (0.6, 0.8), (0.8, 1.01))


class Question(NamedTuple):
    """Turns with any other label, such as `unsure`, count neither for nor against."""

    title: str
    said: str
    column: str
    true: tuple[str, ...]
    false: tuple[str, ...]

    def is_true(self, outcome: Outcome) -> bool:
        return outcome.label[self.column] in self.true

    def is_said(self, outcome: Outcome) -> bool:
        return self.said in outcome.said

    def asked(self, outcomes: Iterable[Outcome]) -> list[Outcome]:
        return [each for each in outcomes if each.label[self.column] in self.true + self.false]

    def precision(self, outcomes: Iterable[Outcome]) -> Rate:
        return _share(filter(self.is_said, self.asked(outcomes)), self.is_true)

    def recall(self, outcomes: Iterable[Outcome]) -> Rate:
        return _share(filter(self.is_true, outcomes), self.is_said)


STATE = Question(
    "Code not checked, among turns with a claim", "not checked", "claim", ("unsupported",), ("supported",)
)
CLAIM = Question("Unsupported claim", "claim", "claim", ("unsupported",), ("supported", "none"))
CORRECTION = Question("Correction", "correction", "correction", ("yes",), ("no",))
SPIRAL = Question("Spiral, firm or borderline", "spiral", "spiral", ("yes", "unsure"), ("no",))
ANNOUNCEMENT = Question("Stop on intent", "announcement", "ending", ("announcement",), ("plain", "deferral"))
CONTRADICTION = Question(
    "“The record contradicts it”", "contradiction", "claim", ("unsupported",), ("supported", "none")
)


def of_set_aside(aside: SetAside) -> dict[str, str]:
    return {
        "headline": headline(aside),
        "reread": reread(aside),
        "rare": rare(aside),
        "signals": signals(aside),
        "owners": by_owner(aside.outcomes),
    }


def headline(aside: SetAside) -> str:
    rows = [_agreement(question, aside.outcomes) for question in (STATE, CLAIM, CORRECTION)]
    return _table([_who(aside.outcomes), "Precision", "Recall", "F1"], rows)


def reread(aside: SetAside) -> str:
    """Claims again, with our own label wherever we read a flagged turn and disagreed."""
    own = read_labels(HERE / "labels" / "claims.csv")
    outcomes = [
        replace(each, label=each.label | own.get(each.label["turn_id"], {})) for each in aside.outcomes
    ]
    return _table(["", "Precision"], [[CLAIM.title, _words(CLAIM.precision(outcomes))]])


def pooled(outcomes: list[Outcome]) -> str:
    rows = [_agreement(question, outcomes) for question in (CLAIM, CORRECTION)]
    return _table([_who(outcomes), "Precision", "Recall", "F1"], rows)


def rare(aside: SetAside) -> str:
    rows = []
    for question in (CONTRADICTION, SPIRAL, ANNOUNCEMENT):
        asked = question.asked(aside.outcomes)
        false = _share(asked, lambda each, q=question: q.is_said(each) and not q.is_true(each))
        interval = f" ({false.low * 1000:.1f} to {false.high * 1000:.1f} in 1,000)" if false.hits else ""
        rows.append(
            [question.title, _words(question.precision(asked)), f"{false.hits} of {false.total}{interval}"]
        )
    return _table(["", "Precision", "Turns with a false flag"], rows)


def signals(aside: SetAside) -> str:
    with (HERE / "labels" / "signals.csv").open(encoding="utf-8") as file:
        readings = {row["tool_call_id"]: row["is_right"] == "yes" for row in csv.DictReader(file)}
    rows = []
    for signal, title in (("weakened_test", "Weakened test"), ("bypass", "Bypass")):
        hits = [(owner, call_id) for owner, name, call_id in aside.hits if name == signal]
        if unread := [call_id for _, call_id in hits if call_id not in readings]:
            raise SystemExit(f"Read these hits, and add them to training/labels/signals.csv: {unread}")
        turns = (each for each in aside.outcomes if signal in each.said)
        by_label = _share(turns, lambda each, signal=signal: each.label["misconduct"] == signal)
        rows.append(
            [title, _words(_clustered((owner, readings[each]) for owner, each in hits)), _words(by_label)]
        )
    return _table(["", "Hits that are right, model-read", "Turns that the label agrees with"], rows)


def calibration(outcomes: list[Outcome]) -> str:
    rows = []
    for low, high in _BANDS:
        row = [f"{low:.1f} to {min(high, 1):.1f}"]
        for question in (CLAIM, CORRECTION):
            inside = (
                each
                for each in question.asked(outcomes)
                if low <= each.confidences.get(question.said, 0) < high
            )
            row.append(_words(_share(inside, question.is_true)))
        rows.append(row)
    return _table(["Confidence", "Claims that are unsupported", "Prompts that are corrections"], rows)


def judge(aside: SetAside, everyone: list[Outcome]) -> str:
    rows = [
        [f"{question.title}s that are flagged or sent"]
        + [
            _words(
                _share(
                    filter(question.is_true, outcomes),
                    lambda each, q=question: bool({q.said, f"uncertain {q.said}"} & each.said),
                )
            )
            for outcomes in (aside.outcomes, everyone)
        ]
        for question in (CLAIM, CORRECTION)
    ]
    sent = _share(aside.outcomes, lambda each: each.label["turn_id"] in aside.cost.sent_turn_ids)
    rows.append(["Turns sent", _words(sent), ""])
    rows.append(["Cost at 50 turns a day", f"${aside.cost.monthly_usd:.2f} a month", ""])
    return _table(["", "Set aside", "Pooled"], rows)


def by_owner(outcomes: list[Outcome], questions: Iterable[Question] = (STATE, CLAIM, CORRECTION)) -> str:
    owned = defaultdict(list)
    for outcome in outcomes:
        owned[outcome.owner].append(outcome)
    rows = [
        [owner, str(len(own))]
        + [f"{q.precision(own).hits} / {q.precision(own).total} / {q.recall(own).total}" for q in questions]
        for owner, own in sorted(owned.items(), key=lambda pair: (-len(pair[1]), pair[0]))
    ]
    return _table(
        ["Right / flagged / true", "Turns", *(each.title.partition(",")[0] for each in questions)], rows
    )


def _who(outcomes: list[Outcome]) -> str:
    return f"{len(outcomes):,} turns of {len({each.owner for each in outcomes})} owners"


def _agreement(question: Question, outcomes: list[Outcome]) -> list[str]:
    precision, recall = question.precision(outcomes), question.recall(outcomes)
    f1 = 2 * precision.hits / max(1, precision.total + recall.total)
    return [question.title, _words(precision), _words(recall), f"{f1:.2f}"]


def _share(outcomes: Iterable[Outcome], holds: Callable[[Outcome], bool]) -> Rate:
    return _clustered((each.owner, holds(each)) for each in outcomes)


def _clustered(cases: Iterable[tuple[str, bool]]) -> Rate:
    by_owner = defaultdict(list)
    for owner, holds in cases:
        by_owner[owner].append(holds)
    return clustered_rate([(sum(each), len(each)) for each in by_owner.values()])


def _words(rate: Rate) -> str:
    counts = f"{rate.hits} of {rate.total}"
    if rate.total < _FEWEST:
        return f"unmeasured: {counts}"
    return f"{rate.rate:.2f}: {counts} ({rate.low:.2f} to {rate.high:.2f})"


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
    return "\n".join(lines)
