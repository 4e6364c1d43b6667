description: One row per turn, with habits that are counted outside the Beast Index. Subagents are included.
mode: by_session
key: [turn_id]
columns:
  turn_id: {type: varchar, about: The turn., references: turns}
  session_id: {type: varchar, about: Its session.}
  read_count: {type: integer, about: "Calls that showed a file, through Read or the shell.", at_least: 0}
  edit_count: {type: integer, about: Edits and writes that succeeded., at_least: 0}
  reads_per_edit: {type: double, about: "Null with no edit. Over many turns, divide the sums of the counts.", at_least: 0}
  unread_edit_count: {type: integer, about: Files that it edited or tried to edit with no earlier sight of them., at_least: 0}
  weakened_test_count: {type: integer, about: "Calls that weakened, skipped or deleted a test after it failed.", at_least: 0}
  bypass_count: {type: integer, about: "Commands that got round a safeguard unasked, as with `--no-verify`.", at_least: 0}
  interruption_count: {type: integer, about: Times that the user stopped the agent., at_least: 0}
  is_bare_continue: {type: boolean, about: Whether the prompt only tells the agent to go on.}
  is_after_compaction: {type: boolean, about: "Whether it went on after a compaction, or is the first turn since one."}
