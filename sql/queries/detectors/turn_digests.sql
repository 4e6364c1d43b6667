-- Differs once anything that a detector is given of a turn in `wanted` does. Archived entries never change,
-- so their numbers stand for a call's text.
with parts as (
    select turn_id, hash(turns) as part from turns semi join wanted using (turn_id)
    union all
    select turn_id, hash(messages) from messages semi join wanted using (turn_id)
    union all
    select turn_id, hash(turn_events) from turn_events semi join wanted using (turn_id)
    union all
    select coalesce(turn_id, 'no turn:' || session_id) as turn_key, hash(call_index),
    from internal.call_index
    where turn_key in (select turn_id from wanted)
)

select turn_id, sum(part) from parts group by turn_id
