description: One row per instance of a signal in `turn_signals`, to show as an example.
mode: by_session
key: [turn_id, number]
columns:
  turn_id: {type: varchar, about: The turn., references: turns}
  number: {type: integer, about: "Numbers the turn's rows, from 1.", at_least: 1}
  session_id: {type: varchar, about: Its session.}
  signal:
    type: varchar
    about: What was seen.
    values: [unread_edit, weakened_test, bypass, interruption, bare_continue, after_compaction]
  tool_call_id: {type: varchar, about: "The call, where there is one.", references: tool_calls}
  detail: {type: varchar, about: "What happened, in one line."}
