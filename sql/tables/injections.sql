select
    events.event_id,
    events.session_id,
    events.turn_id,
    events.occurred_at,
    nudges.text,
    hook_rows.skipped_reason,
    coalesce(nudges.is_delivered, false) as is_delivered,
from hook_events as events
inner join internal.hook_rows on events.event_id = hook_rows.id
left join nudges on events.event_id = nudges.event_id and nudges.kind = 'drift'
where events.session_id in (select session_id from pending) and events.event = 'UserPromptSubmit'
