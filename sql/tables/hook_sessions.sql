select
    session_id,
    arg_min(cwd, occurred_at) as cwd,
    min(occurred_at) as started_at,
    max(occurred_at) as ended_at,
    arg_min(constitution_hash, occurred_at) as constitution_hash,
    session_id in (select session_id from sessions) as has_transcript,
from internal.hook_rows
where session_id in (select session_id from pending)
group by session_id
having bool_or(event = 'UserPromptSubmit')
