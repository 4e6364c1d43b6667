/*
description: >-
  One row per flag and whoever has ruled on it, you or the judge: the last ruling, with a copy of the flag as it
  then stood, so that the ruling outlives the detector's reading.
is_internal: true
mode: rebuilt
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
*/
with journalled as (
    select
        id,
        if(type = 'mark', 'user', 'judge') as ruled_by,
        body ->> 'ruling' as ruling,
        occurred_at as ruled_at,
        body ->> 'version' as version,
        session_id,
        turn_id,
        unnest(from_json(body -> 'flag', '{
            "subject_id": "varchar", "kind": "varchar", "dimension": "varchar", "tool_call_id": "varchar",
            "confidence": "double", "evidence": "varchar", "quote": "varchar", "reason": "varchar",
            "source": "varchar", "correction_source": "varchar", "at": "double",
            "turn_ids": ["varchar"], "tool_call_ids": ["varchar"]
        }')),
    from internal.journal
    where type in ('mark', 'decision')
),

latest as (
    select *, coalesce(dimension, kind) as family,
    from journalled
    where subject_id is not null and kind is not null
    qualify row_number() over (partition by ruled_by, family, subject_id order by ruled_at desc, id) = 1
)

select
    latest.* exclude (id, "at") replace (coalesce(turns.session_id, latest.session_id) as session_id),
    coalesce(turns.started_at, to_timestamp("at")) as occurred_at,
from latest
left join turns using (turn_id)
where
    -- To reopen a flag, or for the judge to be unsure, is to leave it to the detector.
    ruling in ('confirmed', 'dismissed', 'upheld', 'supported', 'rejected')
    and if(
        latest.turn_id is null,
        source = 'legacy' or latest.session_id in (select session_id from sessions),
        turns.turn_id is not null
    )
