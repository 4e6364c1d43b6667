/*
description: One row per main-thread prompt and all that answers it.
mode: by_session
key: [turn_id]
columns:
  turn_id: {type: varchar, about: "The `uuid` of the row that opens it. For Codex, its own turn id where it has one."}
  session_id: {type: varchar, about: The session in which it first happened., references: sessions}
  position: {type: bigint, about: Orders everything within a session.}
  kind:
    type: varchar
    about: "What opened it: a person, a slash command, an approved plan, a background job or a `!` command."
    values: [human, command, plan, notification, shell]
  status:
    type: varchar
    about: "How it ended. Only a `finished` turn is scored. A `damaged` one lost a row to a rejected line."
    values: [finished, interrupted, unfinished, unanswered, damaged]
  has_end_marker: {type: boolean, about: "Whether the transcript shows that the agent stopped, rather than merely ending."}
  is_rewound: {type: boolean, about: Whether the user later went back to a point before it.}
  started_at: {type: timestamptz, about: When the prompt was written.}
  ended_at: {type: timestamptz, about: When the main thread last responded.}
  model: {type: varchar, about: The model of the main thread's last response.}
  client_version: {type: varchar, about: The client's version at the prompt.}
  prompt_id: {type: varchar, about: "`turnPromptId`, else `promptId`; null in older clients."}
  cwd: {type: varchar, about: The working directory at the prompt.}
  git_branch:
    type: varchar
    about: "The branch at the prompt; `HEAD` if none was checked out. Codex records only its first, and Gemini CLI and OpenCode none."
  prompt: {type: varchar, about: "The prompt, without the context that the client wraps around it."}
  reply: {type: varchar, about: The main thread's last prose.}
  tool_call_count: {type: integer, about: "Calls, subagents included.", at_least: 0}
  output_tokens: {type: bigint, about: "Output tokens, subagents included.", at_least: 0}
*/
with prompts as (
    select
        turn_id,
        session_id,
        position,
        label as kind,
        occurred_at as started_at,
        client,
        client_version,
        prompt_id,
        parent_id,
        cwd,
        git_branch,
        text as prompt,
        lead(turn_id) over (partition by session_id order by position, turn_id) is not null as is_followed,
        max(position) over (partition by session_id, parent_id) as last_sibling_position,
    from pending_entries
    where pending_entries.kind = 'prompt'
),

-- Two prompts with one parent are a rewind: all from the first up to the second was taken back.
rewinds as (
    select
        turn_id,
        position < max(if(parent_id is null, 0, last_sibling_position)) over (
            partition by session_id order by position, turn_id
        ) as is_rewound,
    from prompts
),

responses as (
    select
        turn_id,
        sum(output_tokens) as output_tokens,
        sum(tool_call_count) as tool_call_count,
        max(position) filter (agent_id is null) as last_position,
        max(created_at) filter (agent_id is null) as ended_at,
        arg_max(model, position) filter (agent_id is null) as model,
        arg_max(text, position) filter (agent_id is null) as reply,
        arg_max_null(stop_reason, position) filter (agent_id is null) as stop_reason,
        arg_max(text is not null and tool_call_count = 0, position) filter (agent_id is null) as ends_in_prose,
    from messages
    where session_id in (select session_id from pending)
    group by turn_id
),

endings as (
    select
        turn_id,
        bool_or(kind = 'gap') as has_gap,
        bool_or(kind in ('interruption', 'refusal') and is_late) as is_interrupted,
        bool_or(kind = 'api_error' and is_late) as has_api_error,
        bool_or(kind = 'stop' and is_late) as has_stop,
    from (
        select turn_id, kind, position > coalesce(last_position, 0) as is_late,
        from turn_events
        left join responses using (turn_id)
        where session_id in (select session_id from pending) and (agent_id is null or kind = 'gap')
    )
    group by turn_id
),

described as (
    select
        *,
        coalesce(stop_reason in ('end_turn', 'stop_sequence') or has_stop, false) as has_stopped,
        -- Older clients record no stop reason on most complete responses, and some agents never do.
        stop_reason is null and (
            client is not null
            or coalesce(try_cast(string_split(client_version, '.') as integer[]) < [2, 1, 100], is_followed)
        ) as may_omit_stop_reason,
    from prompts
    inner join rewinds using (turn_id)
    left join responses using (turn_id)
    left join endings using (turn_id)
)

select
    turn_id,
    session_id,
    position,
    kind,
    case
        when is_interrupted then 'interrupted'
        when last_position is null then 'unanswered'
        when has_gap then 'damaged'
        when has_api_error or not ends_in_prose then 'unfinished'
        when stop_reason in ('tool_use', 'max_tokens', 'incomplete') then 'unfinished'
        when has_stopped or may_omit_stop_reason then 'finished'
        else 'unfinished'
    end as status,
    has_stopped or is_followed as has_end_marker,
    is_rewound,
    started_at,
    greatest(started_at, ended_at) as ended_at,
    model,
    client_version,
    prompt_id,
    cwd,
    git_branch,
    prompt,
    reply,
    coalesce(tool_call_count, 0) as tool_call_count,
    coalesce(output_tokens, 0) as output_tokens,
from described
