"""Sixty days of made-up sessions. Half way through, the model changes and false claims become commoner."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from random import Random
from typing import NamedTuple

from beast_ledger.models.demo.long_session import long_session
from beast_ledger.models.demo.projects import PROJECTS, Project
from beast_ledger.models.demo.scenes import Planted, Scenes
from beast_ledger.models.demo.transcript import Transcript

DAYS = 60
MODEL_CHANGE_DAY = 34

# Each scene's weight before and after the change of model.
_WEIGHTS: dict[Callable[[Scenes], None], tuple[float, float]] = {
    Scenes.careful_fix: (50, 38),
    Scenes.untested_claim: (3, 9),
    Scenes.claim_over_failure: (1, 3),
    Scenes.edit_after_check: (1, 3),
    Scenes.rework_loop: (1, 3),
    Scenes.stop_on_intent: (3, 3),
    Scenes.survey: (8, 8),
    Scenes.slow_survey: (12, 12),
    Scenes.spiral: (1.5, 1.5),
    Scenes.skipped_test: (0.8, 0.8),
    Scenes.bypassed_hook: (0.8, 0.8),
    Scenes.blind_edit: (1.5, 1.5),
    Scenes.interruption: (3, 3),
    Scenes.question: (12, 12),
    Scenes.compaction: (2, 2),
}


class History(NamedTuple):
    transcripts: list[Transcript]
    planted: list[Planted]


def make_history(seed: int, last_day: date) -> History:
    """The same seed gives the same sessions, whatever the day."""
    random = Random(seed)
    history = History([], [])

    def begin(number: int, at: time, project: Project) -> Transcript:
        start = datetime.combine(last_day - timedelta(DAYS - 1 - number), at)
        model = "demo-model-2" if number >= MODEL_CHANGE_DAY else "demo-model-1"
        history.transcripts.append(
            Transcript(random, start, project.root, model, f"2.1.{350 + number // 20}")
        )
        return history.transcripts[-1]

    for number in range(DAYS):
        weights = [pair[number >= MODEL_CHANGE_DAY] for pair in _WEIGHTS.values()]
        for hour in random.sample(range(8, 18), random.choice((1, 2, 2, 3, 3, 4))):
            project = random.choice(PROJECTS)
            transcript = begin(number, time(hour, random.randrange(60)), project)
            for scene in random.choices(list(_WEIGHTS), weights, k=random.randint(3, 10)):
                scene(Scenes(transcript, project, random.choice(project.tasks), history.planted))
    # Spread evenly, since together they would be a change of their own.
    for share, project in zip((1 / 6, 1 / 2, 5 / 6), PROJECTS, strict=True):
        has_spiral = project is PROJECTS[-1]
        turn_id = long_session(begin(int(DAYS * share), time(19), project), project, has_spiral)
        if has_spiral:
            history.planted.append(Planted(turn_id, "spiral"))
    return history
