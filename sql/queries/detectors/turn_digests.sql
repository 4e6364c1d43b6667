-- Differs once anything that a detector is given of a turn does. Archived entries never change, so their
-- numbers stand for a call's text. A fork's original is pending whenever the fork is.
with parts as (
    select turn_id, hash(turns) as part from turns semi join pending using (session_id)
    union all
    select turn_id, hash(messages) from messages semi join pending using (session_id)
    union all
    select turn_id, hash(turn_events) from turn_events semi join pending using (session_id)
    union all
    select coalesce(turn_id, 'no turn:' || session_id), hash(call_index),
    from internal.call_index
    semi join pending using (session_id)
)

select turn_id, sum(part) from parts semi join wanted using (turn_id) group by turn_id
