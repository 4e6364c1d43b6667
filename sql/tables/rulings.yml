description: >-
  One row per flag and whoever has ruled on it, you or the judge: the last ruling, with a copy of the flag as it
  then stood, so that the ruling outlives the detector's reading.
group: scores
is_internal: true
build: whole
depends_on: [journal, turns, sessions]
key: [ruled_by, family, subject_id]
columns:
  ruled_by: {type: varchar, about: Who ruled., values: [user, judge]}
  ruling:
    type: varchar
    about: "Your verdict, or the judge's answer."
    values: [confirmed, dismissed, upheld, supported, rejected]
  ruled_at: {type: timestamptz, about: When.}
  version: {type: varchar, about: The judge's model and prompt.}
  family: {type: varchar, about: "The flag's dimension, or else its kind."}
  subject_id: {type: varchar, about: As in `flags`.}
  kind: {type: varchar, about: Likewise.}
  dimension: {type: varchar, about: Likewise.}
  session_id: {type: varchar, about: Likewise.}
  turn_id: {type: varchar, about: Likewise.}
  tool_call_id: {type: varchar, about: Likewise.}
  confidence: {type: double, about: Likewise.}
  evidence: {type: varchar, about: Likewise.}
  quote: {type: varchar, about: Likewise.}
  reason: {type: varchar, about: Likewise.}
  source: {type: varchar, about: Likewise.}
  correction_source: {type: varchar, about: Likewise.}
  occurred_at: {type: timestamptz, about: Likewise.}
  turn_ids: {type: "varchar[]", about: Likewise.}
  tool_call_ids: {type: "varchar[]", about: Likewise.}
