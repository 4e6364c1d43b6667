description: One row per alert that the live spiral detector would raise.
mode: by_session
key: [tool_call_id]
columns:
  tool_call_id: {type: varchar, about: The call at which it fires., references: tool_calls}
  session_id: {type: varchar, about: Its session.}
  turn_id: {type: varchar, about: "Its turn; null where the prompt or the parent is absent.", references: turns}
  agent_id: {type: varchar, about: "The subagent; null on the main thread."}
  kind:
    type: varchar
    about: The pattern found, or `low_health` where only the score fell below its threshold.
    values: [repeated_call, same_error, cycle, edit_undone, rereading, no_effect, low_health]
  reason: {type: varchar, about: "What was repeated, and the error, in one line."}
  tool_call_ids: {type: "varchar[]", about: "The calls involved, in order."}
