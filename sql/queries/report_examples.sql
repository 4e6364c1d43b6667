-- The worst and latest of each kind, taking turns among sessions so that one cannot fill the page.
with ranked as (
    select
        *,
        row_number() over (
            partition by kind, session_id order by severity desc, started_at desc, turn_id
        ) as rank_in_session,
    from chances
    where is_hit
)

select kind, turn_id, session_id, day, coalesce(project, 'unknown') as project, evidence, quote, tool_call_ids,
from ranked
qualify row_number() over (
    partition by kind order by rank_in_session, severity desc, started_at desc, turn_id
) <= 10
order by kind, rank_in_session, severity desc, started_at desc, turn_id
