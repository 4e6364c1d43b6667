-- Each turn with all that it can be chosen by, and none of its text.
select
    turn_id,
    session_id,
    row_number() over (partition by session_id order by position, turn_id) as number,
    project,
    agent,
    model,
    git_branch as branch,
    kind,
    status,
    turns.started_at,
    turns.started_at::date as day,
    tool_call_count,
    output_tokens,
from turns
inner join sessions using (session_id)
