"""The names of what is scored. No aggregate may assume this set."""

STRUCTURAL = ("parallelism", "action_over_announcement", "verification_by_evidence")
JUDGED = ("scope", "depth", "boldness")
RETIRED = (
    "sequencing",
    "deferrals",
    "block_breaking",
    "self_direction_over_ask",
)  # Only imported rows have these.
ALL = (*STRUCTURAL, *JUDGED, *RETIRED)
