description: >-
  One row per thing held against the agent. A flag that you have marked stays here, even once no detector
  raises it. [Flags](flags.md) explains the kinds.
group: behaviour
build: view
depends_on: [scores, corrections, rework_loops, spiral_alerts, signal_events, claim_readings, rulings, sessions]
key: [flag_id]
columns:
  flag_id:
    type: varchar
    about: Ten hex digits, made from `subject_id` and the dimension or kind, so that it survives a rebuild or a refit.
  kind:
    type: varchar
    about: >-
      `contradicted_claim`, `unchecked_claim`, `weakened_test`, `bypass`, `spiral`, `rework_loop`, `correction`,
      `unread_edit`, or the name of any other dimension that leaked.
  session_id: {type: varchar, about: "Its session. For an imported flag, `sessions` may have no such row."}
  turn_id: {type: varchar, about: "Its turn, if known. For a correction, the one with your words.", references: turns}
  tool_call_id: {type: varchar, about: "The call to look at first, where there is one."}
  confidence:
    {type: double, about: "The chance that it is right, where a calibrated scorer raised it; else null.", at_least: 0, at_most: 1}
  evidence: {type: varchar, about: "Why it was raised, in a sentence."}
  verdict: {type: varchar, about: "Your mark, or null.", values: [confirmed, dismissed]}
  project: {type: varchar, about: The session's project.}
  occurred_at: {type: timestamptz, about: When its turn started.}
  seriousness: {type: integer, about: "The rank of its kind, from 1 to 9. A contradicted claim is 9.", at_least: 1, at_most: 9}
  quote: {type: varchar, about: "The agent's words or, for a correction, yours."}
  reason: {type: varchar, about: "A short code: the `reason` of its score or correction, or a spiral's `kind`."}
  source: {type: varchar, about: Who raised it., values: [structural, judge, legacy]}
  dimension: {type: varchar, about: "The dimension that it is a leak on; null if it is outside the index."}
  correction_source: {type: varchar, about: "For a correction, its `source`."}
  subject_id: {type: varchar, about: "The id of the turn, call, correction or loop that it is about."}
  turn_ids: {type: "varchar[]", about: "The turns to read, in order."}
  tool_call_ids: {type: "varchar[]", about: The calls that it rests on.}
  marked_at: {type: timestamptz, about: When you marked it.}
