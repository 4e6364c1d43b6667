description: One row per intervention point and assumed recovery. It is a what-if, and no measure of what a nudge does.
mode: rebuilt
key: [tool_call_id, recovery]
columns:
  tool_call_id: {type: varchar, about: The call after which the intervention comes.}
  recovery: {type: double, about: "The assumed chance that a call which would be stuck is healthy instead: 0 (the placebo), 0.1, 0.25, 0.5 or 1."}
  session_id: {type: varchar, about: Its session.}
  episode_id: {type: varchar, about: Its episode., references: episodes}
  trigger: {type: varchar, about: "Why it is a point: the first of these that holds.", values: [alert, cycle, long_run, health_dip]}
  window_calls: {type: integer, about: "The agent's next calls: 12, or as many as the turn had left. No call is in two windows."}
  window_tokens: {type: double, about: Their tokens.}
  stuck_calls: {type: integer, about: Those of them that were stuck.}
  stuck_tokens: {type: double, about: The tokens of those.}
  simulated_stuck_calls: {type: double, about: "The mean number stuck, in 2,000 sampled trajectories of the same length."}
  simulated_stuck_tokens: {type: double, about: "Those calls, at the mean tokens of the stuck calls in all windows."}
