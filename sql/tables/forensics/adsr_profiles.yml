description: One row per session with a tool call, and per turn of 40 calls or more. The envelope that best fits the pace of its calls.
mode: by_session
key: [profile_id]
columns:
  profile_id: {type: varchar, about: "The session's id, then for a turn a slash and the turn's."}
  session_id: {type: varchar, about: The session.}
  turn_id: {type: varchar, about: "The turn; null for a whole session."}
  status:
    type: varchar
    about: "`too_short` has no curve or parameters. `poor_fit` has an `r_squared` under 0.5, so its parameters mean little."
    values: [fitted, poor_fit, too_short]
  call_count: {type: integer, about: "Calls, subagents included."}
  active_minutes: {type: double, about: "From the first call to the last, with each pause cut to a minute."}
  effort: {type: "double[]", about: "Calls a minute, in 20 equal slices of that time."}
  attack: {type: double, about: The share of the time spent rising to the peak.}
  decay: {type: double, about: The share spent falling to the sustained level.}
  sustain: {type: double, about: The share spent at that level.}
  release: {type: double, about: The share spent falling to nothing.}
  sustain_level: {type: double, about: "The sustained level, as a share of the peak."}
  peak_calls_per_minute: {type: double, about: The peak.}
  r_squared: {type: double, about: "The share of the variance of `effort` that the envelope explains.", at_least: 0, at_most: 1}
