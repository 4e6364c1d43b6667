description: >-
  The rows of `rework_loops`, twice over: from `corrections`, and from the scorer's readings alone, which change
  detection keeps to.
group: behaviour
is_internal: true
build: per_session
depends_on: [corrections, correction_readings, offline_scores, turns, tool_calls]
key: [is_offline, loop_id]
columns:
  is_offline: {type: boolean, about: Whether it ignores marks and the judge.}
  loop_id: {type: varchar, about: As in `rework_loops`.}
  session_id: {type: varchar, about: Likewise.}
  first_turn_id: {type: varchar, about: Likewise.}
  last_turn_id: {type: varchar, about: Likewise.}
  turn_ids: {type: "varchar[]", about: Likewise.}
  started_at: {type: timestamptz, about: Likewise.}
  rounds: {type: integer, about: Likewise.}
  claim_count: {type: integer, about: Likewise.}
  output_tokens: {type: bigint, about: Likewise.}
