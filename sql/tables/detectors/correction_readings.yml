description: One row per prompt that the scorer takes for a correction, or is unsure of.
is_internal: true
mode: by_session
key: [correction_id]
columns:
  correction_id: {type: varchar, about: As in `corrections`.}
  session_id: {type: varchar, about: Likewise.}
  prompt_turn_id: {type: varchar, about: Likewise., references: turns}
  corrected_turn_id: {type: varchar, about: Likewise., references: turns}
  source: {type: varchar, about: Likewise., values: [prompt, admission, refusal, mid_turn]}
  reason: {type: varchar, about: Likewise., values: [still_broken, wrong, blame, fault, error_log, other]}
  quote: {type: varchar, about: Likewise.}
  occurred_at: {type: timestamptz, about: When that turn started.}
  confidence: {type: double, about: The chance that it is a correction., at_least: 0, at_most: 1}
  is_flagged: {type: boolean, about: Whether it counts without the judge.}
  is_uncertain: {type: boolean, about: "Whether the judge, where it is on, should decide it."}
