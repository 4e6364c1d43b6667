-- The heading of each session in `shown`. One that holds only a subagent has no row in `sessions`.
with spent as (
    select
        session_id,
        min(created_at) as first_at,
        sum(tool_call_count) as call_count,
        sum(list_sum([input_tokens, output_tokens, cache_read_tokens, cache_write_tokens])) as tokens,
    from messages
    where session_id in (from shown)
    group by session_id
)

select
    shown.session_id,
    coalesce(project, 'an unknown project') as project,
    coalesce(strftime(coalesce(started_at, first_at), '%-d %b %Y'), 'Undated') as day,
    (select count(*) from turns where turns.session_id = shown.session_id) as turn_count,
    coalesce(call_count, 0) as call_count,
    coalesce(tokens, 0) as tokens,
from shown
left join sessions using (session_id)
left join spent using (session_id)
order by shown.session_id
