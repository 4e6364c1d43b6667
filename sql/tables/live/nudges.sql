/*
description: One row per thing that a hook told the agent.
mode: by_session
key: [event_id, kind]
columns:
  event_id: {type: varchar, about: The run of the hook., references: hook_events}
  session_id: {type: varchar, about: Its session.}
  turn_id: {type: varchar, about: "The running turn, if it is known.", references: turns}
  occurred_at: {type: timestamptz, about: When it was said.}
  kind: {type: varchar, about: "Which feedback it was: the name of its switch, or `guard:ACTION:ID`."}
  text: {type: varchar, about: What the agent was told.}
  evidence: {type: "varchar[]", about: What `beast why` shows for it.}
  tool_call_id: {type: varchar, about: "The call that set it off, if one did."}
  is_delivered: {type: boolean, about: Whether the transcript shows that it was added to the model's context.}
*/
with said as (
    select events.event_id, events.session_id, events.turn_id, events.occurred_at, events.event, each.*,
    from hook_events as events
    inner join (
        select id, unnest(said) as each from internal.hook_rows where session_id in (select session_id from pending)
    ) as hook_rows on events.event_id = hook_rows.id
    where each.kind is not null
    qualify row_number() over (partition by events.event_id, each.kind) = 1
),

-- `hook_success` proves nothing: output that the client ignores gets one too.
shown as (
    select session_id, turn_id, occurred_at, text, split_part(detail, ':', 1) as event,
    from turn_events
    where session_id in (select session_id from pending) and detail like '%:hook_additional_context'
    union all
    select session_id, turn_id, occurred_at, result, 'PreToolUse',
    from pending_entries
    where
        kind = 'result'
        and session_id in (select session_id from said where event = 'PreToolUse')
        and contains(left(result, 300), 'BEAST ')
)

select
    event_id,
    session_id,
    turn_id,
    occurred_at,
    kind,
    text,
    evidence,
    tool_call_id,
    exists (
        from shown
        where
            shown.session_id = said.session_id
            and shown.event in (said.event, '')  -- Only Claude Code records it.
            and shown.occurred_at > said.occurred_at - interval 1 minute
            and (said.event != 'UserPromptSubmit' or coalesce(shown.turn_id = said.turn_id, true))
            -- The opening is enough, and the archive may have redacted something further on.
            -- Codex drops the full stop that ends a denial.
            and contains(shown.text, if(said.kind = 'constitution', left(said.text, 80), rtrim(said.text, '.')))
    ) as is_delivered,
from said
