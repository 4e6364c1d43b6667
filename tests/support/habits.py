"""Histories in which the agent has a habit of wording."""

from datetime import UTC, datetime, timedelta

from tests.support.transcripts import checked_fix, save, session, unchecked_fix

HABIT = "let me sort that out now"


def days_ago(count):
    return datetime.now(UTC).replace(hour=9, minute=0, second=0, microsecond=0) - timedelta(count)


def stop_on_intent(transcript, words="Let me sort that out now."):
    turn_id = transcript.prompt("Fix the rounding.")
    transcript.respond(f"The cause is in total.py. {words}")
    return turn_id


def history_with_habit(folder, days=(1, 2, 3), words="Let me sort that out now."):
    """A session on each day, with two stops on an intent, two unchecked claims and two sound turns."""
    for day in days:
        transcript = session(day, days_ago(day))
        for _ in range(2):
            checked_fix(transcript)
            unchecked_fix(transcript)
            stop_on_intent(transcript, words)
        save(folder, transcript)
