select
    entry_id as event_id,
    session_id,
    turn_id,
    agent_id,
    position,
    occurred_at,
    label as kind,
    detail,
    text,
    tool_call_id,
from pending_entries
where pending_entries.kind = 'event'
