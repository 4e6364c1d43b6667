"""What a change is lined up with, and which groups are compared."""

from datetime import date, timedelta

import pytest

from beast_ledger.models.changes.events import Event, arrivals, coinciding
from beast_ledger.models.changes.groups import model_groups, pairs_to_compare, version_groups
from beast_ledger.models.changes.series import Tally
from beast_ledger.reports.changes.wording import name_of


def day(number):
    return date(2026, 3, 1) + timedelta(number)


def used(count, first_day=1):
    return [Tally(first_day + number, "app", "", "", 0, 1, 1, 0, 0) for number in range(count)]


def test_a_model_arrives_when_first_tried_and_again_when_it_takes_over():
    usage = [(day(n), "old" if n < 20 else "new", 9) for n in range(30)] + [(day(4), "new", 1)]
    assert arrivals("model", usage) == [Event("model", day(4), "new"), Event("model", day(20), "new")]


def test_only_events_within_the_range_of_dates_coincide_nearest_first():
    events = [Event("client_version", day(n), str(n)) for n in (1, 8, 11, 14)]
    assert [event.name for event in coinciding(events, day(10), day(9), day(12))] == ["11", "8"]


def test_brief_versions_are_joined_in_the_order_of_their_numbers():
    groups = version_groups({"2.1.10": used(5), "2.1.9": used(4), "2.1.100": used(30), "2.0.1": used(9)})
    assert list(groups) == ["2.0.1", "2.1.9 to 2.1.10", "2.1.100"]


def test_a_model_that_was_barely_used_does_not_come_between_two_others():
    sessions = {"old": used(40), "tried": used(3, 30), "new": used(40, 41), "once": used(1, 5)}
    assert pairs_to_compare(model_groups(sessions), sessions) == [("old", "tried"), ("old", "new")]


@pytest.mark.parametrize(
    ("name", "public"),
    [
        ("claude-opus-4-6", "claude-opus-4-6"),
        ("2.1.9 to 2.1.10", "2.1.9 to 2.1.10"),
        ("arn:aws:bedrock:us-east-1:123456789012:profile/us.claude-opus-4-6-v1:0", "claude-opus-4-6"),
        ("/home/ana/claude-secret/model.gguf", "(name withheld)"),
        ("[x](http://example.com) @someone", "(name withheld)"),
    ],
)
def test_a_public_name_holds_no_path_account_or_markup(name, public):
    assert name_of(name, is_public=True) == public
