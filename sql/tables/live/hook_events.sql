/*
description: One row per run of a hook. Turns, messages and calls are counted from transcripts, never from these.
mode: by_session
key: [event_id]
columns:
  event_id: {type: varchar, about: A random id for the run.}
  session_id: {type: varchar, about: "Its session. With no transcript, `sessions` has no such row."}
  turn_id: {type: varchar, about: "The turn with its `prompt_id`, once the transcript has been read.", references: turns}
  prompt_id: {type: varchar, about: The client's id for the running prompt.}
  agent_id: {type: varchar, about: "The subagent; null on the main thread."}
  occurred_at: {type: timestamptz, about: When the hook ran.}
  event: {type: varchar, about: "The client's name for the event, such as `PostToolBatch`."}
  detail: {type: varchar, about: "Its source, trigger, reason, type of subagent or failed call."}
  text: {type: varchar, about: "The prompt or the last reply, clipped."}
*/
with prompts as (
    select session_id, prompt_id, arg_min(turn_id, position) as turn_id,
    from turns
    where session_id in (select session_id from pending)
    group by session_id, prompt_id
),

-- Other agents' transcripts lack the id, so it goes to the turn that was running when it was last heard.
last_heard as (
    select session_id, prompt_id, max(occurred_at) as heard_at,
    from internal.hook_rows
    where session_id in (select session_id from pending) and entrypoint in ('codex', 'gemini') and event != 'UserPromptSubmit'
    group by session_id, prompt_id
),

known as (
    from prompts where prompt_id is not null
    union all
    select last_heard.session_id, last_heard.prompt_id, turn_id,
    from last_heard
    asof inner join (from turns where session_id in (select session_id from last_heard) and prompt_id is null) as turns
        on last_heard.session_id = turns.session_id and heard_at >= started_at
)

select id as event_id, session_id, turn_id, prompt_id, agent_id, occurred_at, event, detail, text,
from internal.hook_rows
left join known using (session_id, prompt_id)
where session_id in (select session_id from pending)
