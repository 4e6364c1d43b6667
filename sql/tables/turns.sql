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
    prompt,
    reply,
    coalesce(tool_call_count, 0) as tool_call_count,
    coalesce(output_tokens, 0) as output_tokens,
from described
