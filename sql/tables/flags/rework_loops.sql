/*
description: >-
  One row per chain of corrections that sent the agent back to its work: "fixed", "still broken", "fixed".
  A lone correction counts only where it says that a problem persists, or refutes a claim of success.
mode: by_session
key: [loop_id]
columns:
  loop_id: {type: varchar, about: The `correction_id` of its first correction.}
  session_id: {type: varchar, about: Its session., references: sessions}
  first_turn_id: {type: varchar, about: The attempt that was corrected first., references: turns}
  last_turn_id: {type: varchar, about: The turn that answered the last correction., references: turns}
  turn_ids: {type: "varchar[]", about: "The first attempt, then every turn of the rework, in order."}
  started_at: {type: timestamptz, about: When the first attempt started.}
  rounds: {type: integer, about: The corrections in the chain., at_least: 1}
  claim_count: {type: integer, about: How many of the corrected turns had claimed success., at_least: 0}
  output_tokens: {type: bigint, about: "Spent on the rework, subagents included: all its turns but the first.", at_least: 0}
*/
select * exclude (is_offline),
from internal.rework_chains
where
    not is_offline
    and session_id in (select session_id from pending)
    and loop_id not in (select subject_id from internal.rulings where kind = 'rework_loop' and ruling = 'dismissed')
