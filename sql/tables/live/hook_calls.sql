/*
description: One row per tool call that a hook saw. Join `tool_calls` on `tool_call_id` for the rest of it.
mode: by_session
key: [session_id, tool_call_id]
columns:
  tool_call_id: {type: varchar, about: The API's id for the call.}
  session_id: {type: varchar, about: Its session.}
  event_id: {type: varchar, about: The batch. Calls sent together share it., references: hook_events}
  tool: {type: varchar, about: The tool's name.}
  target: {type: varchar, about: "Its command, file, pattern or address, clipped."}
  outcome: {type: varchar, about: How it ended., values: [ok, failed, refused, cancelled]}
  error: {type: varchar, about: "What the model was shown, clipped, unless it ended well."}
  health: {type: double, about: The live health score at this call., at_least: 0, at_most: 1}
  alert_kind: {type: varchar, about: "The spiral alert raised here, whether or not the agent was told."}
  is_in_transcript: {type: boolean, about: Whether `tool_calls` has it too.}
*/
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
    call.id in (
        select tool_call_id from internal.call_index where tool_call_id in (select call.id from calls)
    ) as is_in_transcript,
from calls
-- Hooks that are installed twice see each call twice.
qualify row_number() over (partition by session_id, call.id order by occurred_at, event_id) = 1
