-- For each session, how many episodes began in it, and how many of those in its last third.
with calls as (
    select
        tool_call_id,
        session_id,
        row_number() over (partition by session_id order by position, tool_call_id) * 3
        > count(*) over (partition by session_id) * 2 as is_late,
    from call_modes
)

select
    count(*) as calls,
    count(*) filter (list_contains(triggers, 'cycle')) as spirals,
    count(*) filter (list_contains(triggers, 'cycle') and is_late) as late_spirals,
    count(episode_id) as episodes,
    count(episode_id) filter (is_late) as late_episodes,
from calls
left join episodes on tool_call_id = episode_id
group by calls.session_id
