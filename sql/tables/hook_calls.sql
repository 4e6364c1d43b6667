with calls as (
    select session_id, id as event_id, occurred_at, unnest(calls) as call,
    from internal.hook_rows
    where session_id in (select session_id from pending)
)

select
    call.id as tool_call_id,
    session_id,
    event_id,
    call.tool,
    call.target,
    call.outcome,
    call.error,
    call.health,
    call.alert_kind,
    call.id in (select tool_call_id from internal.call_index) as is_in_transcript,
from calls
-- Hooks that are installed twice see each call twice.
qualify row_number() over (partition by session_id, call.id order by occurred_at, event_id) = 1
