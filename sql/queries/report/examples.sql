-- The worst and latest of each kind, taking turns among sessions so that one cannot fill the page.
with ranked as (
    select
        *,
        row_number() over (
            partition by kind, session_id order by severity desc, started_at desc, turn_id
        ) as rank_in_session,
    from hits
)

select
    kind,
    flag_id,
    flag_kind,
    verdict,
    source,
    reason,
    turn_id,
    session_id,
    day,
    coalesce(project, 'unknown') as project,
    coalesce(evidence, '') as evidence,
    quote,
    user_quote,
    coalesce(turn_ids, [turn_id]) as turn_ids,
    coalesce(tool_call_ids, []) as tool_call_ids,
from ranked
qualify row_number() over (
    partition by kind order by rank_in_session, severity desc, started_at desc, turn_id
) <= 10
order by kind, rank_in_session, severity desc, started_at desc, turn_id
