-- Tokens spent stuck come first: an episode with none may be no more than a long stretch of reading.
with costliest as (
    select * from episodes order by stuck_tokens desc, stuck_calls desc, tokens desc, episode_id limit 10
)

select
    episode_id,
    tool_calls.session_id,  -- Whose replay holds the call: a fork may have carried the turn on.
    coalesce(project, 'unknown') as project,
    called_at::date as day,
    tool,
    input,
    tool_calls.cwd,
    triggers,
    call_count,
    tokens,
    stuck_calls,
    stuck_tokens,
from costliest
inner join tool_calls on episode_id = tool_call_id
left join sessions on tool_calls.session_id = sessions.session_id
order by stuck_tokens desc, stuck_calls desc, tokens desc, episode_id
