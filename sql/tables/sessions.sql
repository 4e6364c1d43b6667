select
    session_id,
    coalesce(min(client), 'claude-code') as agent,
    coalesce(arg_min(project, position), arg_min(cwd, position)) as project,
    arg_min(cwd, position) as cwd,
    arg_min(entrypoint, position) as entrypoint,
    min(occurred_at) as started_at,
    max(occurred_at) as ended_at,
from pending_entries
where agent_id is null and row_type in ('user', 'assistant')
group by session_id
