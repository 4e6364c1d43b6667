description: One row per flagged episode, which is a chain of windows in `counterfactuals` with no gap. Its figures are observed, and leave out the call that was first flagged.
mode: rebuilt
key: [episode_id]
columns:
  episode_id: {type: varchar, about: The call that was first flagged., references: tool_calls}
  session_id: {type: varchar, about: Its session.}
  turn_id: {type: varchar, about: "Its turn; null where the prompt or the parent is absent."}
  last_call_id: {type: varchar, about: The last call of its last window.}
  triggers: {type: "varchar[]", about: "Every trigger that held in it, named as in `counterfactuals`."}
  call_count: {type: integer, about: Calls after the first flag.}
  tokens: {type: double, about: Their tokens. No intervention at these points could have saved more within the horizon.}
  stuck_calls: {type: integer, about: Those of them that were stuck.}
  stuck_tokens: {type: double, about: The tokens of those.}
