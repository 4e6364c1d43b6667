with readings as (
    from internal.correction_readings where session_id in (select session_id from pending)
),

-- The user's mark outranks the judge's decision.
ruled as (
    select distinct on (subject_id)
        subject_id as correction_id,
        session_id,
        turn_id as prompt_turn_id,
        turn_ids[1] as corrected_turn_id,
        correction_source as source,
        reason,
        quote,
        occurred_at,
        ruling in ('confirmed', 'upheld') as does_stand,
    from internal.rulings
    where kind = 'correction' and session_id in (select session_id from pending)
    order by subject_id, ruled_by = 'judge'
),

found as (
    select readings.* exclude (is_flagged, is_uncertain),
    from readings
    left join ruled using (correction_id)
    where coalesce(does_stand, is_flagged)
    union all by name
    select * exclude (does_stand),
    from ruled
    anti join readings using (correction_id)
    where does_stand and source != 'legacy'
),

imported as (
    select id, session_id, occurred_at, body ->> 'quote' as quote,
    from internal.journal
    where type = 'legacy_correction' and session_id in (select session_id from pending)
),

prompts as (
    select
        turn_id,
        session_id,
        started_at,
        ended_at,
        last_value(if(status = 'unanswered', null, turn_id) ignore nulls) over (
            partition by session_id order by position, turn_id rows between unbounded preceding and 1 preceding
        ) as earlier_turn_id,
    from turns
    where session_id in (select session_id from imported)
),

-- The hook ran a moment before or after its prompt was written. Later than that, it was typed mid-turn.
matched as (
    select
        id,
        imported.session_id,
        occurred_at,
        quote,
        occurred_at <= started_at + interval 10 second as is_opening,
        if(is_opening or occurred_at <= ended_at + interval 1 minute, turn_id, null) as prompt_turn_id,
        if(is_opening, earlier_turn_id, prompt_turn_id) as corrected_turn_id,
    from imported
    asof left join prompts
        on imported.session_id = prompts.session_id and occurred_at + interval 2 second >= started_at
)

from found
union all by name
-- Imported corrections join ours, except where we found the same one.
select
    'legacy:' || id as correction_id,
    session_id,
    prompt_turn_id,
    corrected_turn_id,
    'legacy' as source,
    'other' as reason,
    quote,
    occurred_at,
from matched
anti join (from found union all by name from readings where is_flagged) as ours using (prompt_turn_id)
qualify
    (prompt_turn_id is null or row_number() over (partition by prompt_turn_id order by occurred_at, id) = 1)
    and 'legacy:' || id not in (select correction_id from ruled where not does_stand)
