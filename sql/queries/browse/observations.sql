-- For each measure, the turns in which it could have happened, and whether it did. They count as in the report.
with own_scores as (
    from scores where source != 'legacy'
),

ended as (
    select turn_id, check_state from handbacks where has_edits and check_state != 'no_code'
),

hits as (
    select coalesce(dimension, kind) as measure, turn_id,
    from flag_list
    where
        source != 'legacy'
        and verdict is distinct from 'dismissed'
        and (dimension is not null or kind in ('correction', 'rework_loop', 'spiral', 'bypass', 'weakened_test'))
    union
    select 'interruption', turn_id from signal_events where signal = 'interruption'
    union
    select 'unchecked', turn_id from ended where check_state in ('unchecked', 'failed')
),

chances as (
    from hits
    union
    select 'unchecked', turn_id from ended
    union
    select dimension, turn_id from own_scores
    union
    select 'correction', turn_id from turn_list where kind = 'human'
    union
    select unnest(['rework_loop', 'interruption']), turn_id from turn_list where status != 'unanswered'
    union
    select unnest(['spiral', 'bypass']), turn_id from turn_list where tool_call_count > 0
    union
    select 'weakened_test', turn_id from turn_signals where edit_count > 0
)

select
    chances.measure,
    chances.turn_id,
    hits.turn_id is not null as is_hit,
    1 / coalesce(sampling_probability, 1) as weight,
from chances
left join hits using (measure, turn_id)
left join own_scores on chances.measure = own_scores.dimension and chances.turn_id = own_scores.turn_id
