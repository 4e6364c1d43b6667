-- Each session with its totals. Its model and branch are the last that it used.
with worked as (
    select
        session_id,
        arg_max(model, number) as model,
        arg_max(branch, number) as branch,
        count(*) as turn_count,
    from turn_list
    group by session_id
),

spent as (
    select
        session_id,
        sum(tool_call_count) as tool_call_count,
        sum(input_tokens) + sum(output_tokens) + sum(cache_read_tokens) + sum(cache_write_tokens) as tokens,
    from messages
    group by session_id
)

select
    session_id,
    title,
    project,
    cwd,
    branch,
    agent,
    model,
    started_at,
    ended_at,
    coalesce(turn_count, 0) as turn_count,
    coalesce(tool_call_count, 0)::bigint as tool_call_count,
    coalesce(tokens, 0)::bigint as tokens,
from sessions
left join worked using (session_id)
left join spent using (session_id)
