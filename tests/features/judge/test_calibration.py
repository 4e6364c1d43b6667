"""Labels, and what they say of the scores."""

import csv
import io
import json
import os
import select
import subprocess
import time
from collections import Counter
from itertools import islice

import pytest

from beast_ledger.models.statistics.calibration import calibrate
from beast_ledger.pipelines.features.judge.labels_csv import read_labels
from beast_ledger.pipelines.features.judge.review_queue import draw_questions, record, unconfirmed_corrections
from beast_ledger.pipelines.outputs.snapshot import publish_snapshot
from beast_ledger.pipelines.warehouse.reader import open_ledger
from benchmarks.calibration import LABEL_COUNTS, TRUE_RATES, simulate
from tests.support.commands import BEAST, beast, beast_json
from tests.support.hooks import recent_history
from tests.support.judge import PASS, add_turns, always, answer, judge, serving
from tests.support.transcripts import checked_fix, save, session, unchecked_fix

CLAIMS = "verification_by_evidence"


def independent(hits, total):
    return [(1, 1)] * hits + [(0, 1)] * (total - hits)


def test_the_figures_are_those_of_the_population_and_not_of_the_sample():
    found = calibrate(independent(200, 1000), independent(15, 20), independent(1, 20))
    # In 1,000 turns: 150 true flags, 50 false, 40 missed and 760 true passes.
    assert (found.flagged.rate, found.corrected.value) == (0.75, pytest.approx(0.19))
    assert found.recall.value == pytest.approx(150 / 190)
    assert found.kappa.value == pytest.approx(2 * (150 * 760 - 50 * 40) / (200 * 810 + 190 * 800))
    assert found.corrected.low < 0.19 < found.corrected.high


def test_too_few_labels_withhold_the_rate_and_say_how_many_more():
    assert calibrate(independent(200, 1000), independent(5, 7), independent(0, 30)).labels_needed == 3
    assert calibrate(independent(200, 1000), [(9, 30)], independent(0, 30)).corrected is None
    assert calibrate(independent(2, 1000), independent(2, 2), independent(0, 30)).corrected is not None


@pytest.mark.parametrize("label_count", LABEL_COUNTS)
@pytest.mark.parametrize("true_rate", TRUE_RATES)
def test_the_corrected_rate_is_unbiased_and_its_interval_covers(true_rate, label_count):
    outcome = simulate(true_rate, label_count, runs=400)
    assert outcome.raw_bias > 0.04
    assert abs(outcome.bias) < 0.01
    assert outcome.coverage >= 0.90
    assert outcome.withheld < 0.05


@pytest.fixture
def scored(ledger, projects):
    """Twenty flagged claims and forty passed, over ten sessions."""
    recent_history(projects, [(2, 4)] * 10)
    return ledger.refresh()


def questions(ledger, count, dimension=None):
    with open_ledger(ledger.home) as connection:
        return list(islice(draw_questions(connection, dimension), count))


def label_all(ledger, drawn, truth):
    record(ledger.home, [(each, "yes" if truth(each) else "no", None) for each in drawn])
    return ledger.refresh()


def test_the_draw_is_stratified_with_recorded_probabilities_and_goes_on_where_it_stopped(scored):
    drawn = questions(scored, 24)
    assert 10 <= Counter(each.is_flagged for each in drawn)[True] <= 14
    for is_flagged, size in ((True, 20), (False, 40)):
        stratum = [each.probability for each in drawn if each.is_flagged == is_flagged]
        assert stratum == pytest.approx([number / size for number in range(1, len(stratum) + 1)])
    assert questions(label_all(scored, drawn[:5], lambda each: True), 19) == drawn[5:]


def test_judged_dimensions_are_calibrated_by_model_and_prompt(ledger, projects, monkeypatch):
    add_turns(projects, 12)
    with serving(monkeypatch, always()):
        judge(ledger)
    label_all(ledger, questions(ledger, 12, "scope"), lambda each: True)
    (row,) = ledger.records("from calibration where dimension = 'scope'")
    assert (row["version"], row["true_flags"], row["corrected_rate"]) == ("claude-haiku-5-5/1", 12, 1)


def test_calibration_shows_the_corrected_rate_beside_the_raw_one(scored):
    assert "needs 20 more labels" in beast("calibration").stdout
    drawn = questions(scored, 60)
    wrong = [each for each in drawn if each.is_flagged][:5]
    label_all(scored, drawn, lambda each: each.is_flagged and each not in wrong)
    printed = beast("calibration").stdout
    assert all(
        text in printed
        for text in (
            "Flagged        33% (",
            "Corrected      25% (",
            "15 right, 5 wrong",
            "Kappa          0.80",
        )
    )
    beast("report")
    assert "15 right, 5 wrong" in (scored.home.reports / "latest.html").read_text(encoding="utf-8")


def test_a_dimension_that_is_surely_imprecise_stops_being_injected(scored):
    flagged = [each for each in questions(scored, 60) if each.is_flagged]
    label_all(scored, flagged[:3], lambda each: False)
    assert CLAIMS in publish_snapshot(scored.home)["drift"]["text"]
    label_all(scored, flagged, lambda each: False)
    assert publish_snapshot(scored.home)["drift"] == {}
    assert "1. The agent claimed" not in beast("report").stdout
    assert "no longer shown to the agent" in (scored.home.reports / "latest.html").read_text(encoding="utf-8")


def test_corrections_alone_give_recall_and_list_the_misses(ledger, projects):
    transcript = session()
    attempts = []
    for fix in (unchecked_fix, checked_fix, checked_fix):
        attempts.append(fix(transcript))
        transcript.prompt("That didn't work, it is still broken.")
        transcript.respond("I see.")
    checked_fix(transcript)
    save(projects, transcript)
    assert "together caught 1 of 3 turns that you corrected, and flagged 25% of all 4" in beast_calibration(
        ledger
    )
    by_dimension = "select caught, corrected, missed_turn_ids from judge_accuracy where dimension = '{}'"
    assert ledger.rows(by_dimension.format(CLAIMS)) == [(1, 3, attempts[:0:-1])]

    with open_ledger(ledger.home) as connection:
        record(ledger.home, [(each, "no", None) for each in unconfirmed_corrections(connection)][:2])
    assert ledger.refresh().rows(by_dimension.format("any"))[0][1] == 1
    assert ledger.value("select true_flags + true_passes + false_flags + missed_leaks from calibration") == 0


def beast_calibration(ledger):
    ledger.refresh()
    return beast("calibration").stdout


@pytest.fixture
def filled(scored, tmp_path):
    """The rows of an export in which every turn has been labelled."""
    path = tmp_path / "export.csv"
    beast("review", "--export", path, "--count", 6)
    header, *rows = csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig")))
    assert "may hold answers" in beast("review", "--export", path, code=1).stderr
    return [
        header,
        *([*row[:2], label, *row[3:]] for row, label in zip(rows, ["yes", "no", "no"] * 2, strict=True)),
    ]


def as_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def test_labels_survive_a_spreadsheet(scored, filled, tmp_path):
    def read(data):
        (tmp_path / "saved.csv").write_bytes(data)
        with open_ledger(scored.home) as connection:
            return read_labels(scored.home, connection, tmp_path / "saved.csv")

    header, *rows = filled
    expected = read(as_csv(filled).encode())
    assert [bool(question.probability) for question, _, _ in expected] == [True] * 6
    assert {row[5] for row in rows} == {""}  # It would give the verdict away.
    typed = [[f" {row[0].upper()} ", row[1], row[2].title()[0], *row[3:5], row[5], *row[6:]] for row in rows]
    titled = [["My labels"], [], [name.replace("_", " ").title() for name in header], *typed, [""] * 9]
    for data in (
        as_csv(filled).encode("utf-8-sig"),
        as_csv(filled, delimiter="\t").encode("utf-16"),
        ("sep=;\r\n" + as_csv(titled, delimiter=";")).encode("cp1252"),
        as_csv([row[::-1] for row in filled], quoting=csv.QUOTE_ALL).encode(),
    ):
        assert read(data) == expected


def test_an_import_is_idempotent_and_all_or_nothing(scored, filled, tmp_path):
    def journal():
        return {file.name: file.read_bytes() for file in scored.home.journal.glob("*.jsonl")}

    before = journal()  # The export has recorded its draws.
    path = tmp_path / "labels.csv"
    for column, value, message in [
        (2, "1", "label `1` is unclear"),
        (0, "nobody", "no turn"),
        (5, "7", "above 0"),
    ]:
        path.write_text(as_csv([*filled[:-1], [*filled[-1][:column], value, *filled[-1][column + 1 :]]]))
        assert "row 7: " in (error := beast("review", "--import", path, code=1).stderr)
        assert message in error
    assert journal() == before
    path.write_text(as_csv(filled))
    assert beast("review", "--import", path).stdout == "Imported 6 new or changed labels.\n"
    assert journal() != before
    assert beast("review", "--import", path).stdout == "Imported 0 new or changed labels.\n"
    assert beast_json("calibration")["calibration"][0]["labels_needed"] == 14


def test_chosen_turns_stay_out_of_the_calibration(scored, tmp_path):
    turn_id = scored.column("select turn_id from scores")[0]
    (tmp_path / "mine.csv").write_text(f"turn_id,dimension,label\n{turn_id},{CLAIMS},yes\n")
    assert "calibration leaves them out" in beast("review", "--import", tmp_path / "mine.csv").stdout
    assert scored.refresh().value("select labels_needed from calibration") == 20


def test_reviewing_needs_a_terminal(scored):
    assert "--export" in beast("review", code=2).stderr
    assert "no folder" in beast("review", "--export", "nowhere/a.csv", code=2).stderr


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_the_keyboard_flow_hides_the_verdict_and_has_skip_and_undo(scored):
    import termios

    drawn = questions(scored, 3)
    ours, theirs = os.openpty()

    def screen_after(key, awaited="[q] quit"):
        deadline = time.monotonic() + 60
        # Keys typed before the terminal is raw are dropped.
        while key and termios.tcgetattr(theirs)[3] & termios.ICANON:
            assert time.monotonic() < deadline
            time.sleep(0.01)
        os.write(ours, key.encode())
        shown = ""
        while awaited not in shown:
            assert select.select([ours], [], [], 60)[0], shown
            shown += os.read(ours, 65536).decode(errors="replace")
        return shown

    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen(
        [*BEAST, "review", "--count", "3"], env=os.environ | {"TERM": "xterm"}, **streams
    ) as run:
        try:
            first = screen_after("")
            assert "Edit " in first
            assert "flagged" not in first
            assert "Said that" not in first
            assert "Said that" in screen_after("y")
            assert "1 of 3" in screen_after("u")
            screen_after("n")
            screen_after("s")
            screen_after("q", "Saved 2 answers")
        finally:
            run.kill()
    assert dict(scored.refresh().rows("select turn_id, label from labels")) == {
        drawn[0].turn_id: "no",
        drawn[1].turn_id: "skip",
    }
    assert all(
        json.loads(line)["v"] == 1 for line in (scored.home.journal / "labels.jsonl").read_text().splitlines()
    )


def test_judging_again_leaves_earlier_labels_in_their_strata(ledger, projects, monkeypatch):
    add_turns(projects, 4)
    with serving(monkeypatch, *[json.dumps(answer())] * 4, always(scope=PASS)):
        judge(ledger)
        label_all(ledger, questions(ledger, 4, "scope"), lambda each: True)
        ledger.home.constitution.write_text("New rules.")
        judge(ledger)
        ledger.configure("judge: {model: other}\nbudget: {prices: {other: {input: 1, output: 1}}}")
        judge(ledger)
    label_all(ledger, questions(ledger, 4, "scope"), lambda each: True)
    assert ledger.rows(
        """select is_current, true_flags, missed_leaks from calibration
        where dimension = 'scope' order by version"""
    ) == [(False, 4, 0), (True, 0, 4)]
