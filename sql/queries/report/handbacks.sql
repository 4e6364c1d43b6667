-- Each session's reported turns that edited code, by how they ended and by what the user said next.
with followed as (
    select turn_id, lead(if(kind = 'human', turn_id, null)) over (partition by session_id order by position) as next_id,
    from turns
    -- A built-in command or a job's notice comes between a turn and its answer. Further work replaces the turn.
    where kind = 'human' or tool_call_count > 0
)

select
    coalesce(project, 'unknown') as project,
    check_state,
    session_id,
    count(*) as turns,
    count(next_id) as answered,
    count(*) filter (
        next_id in (select prompt_turn_id from corrections where source in ('prompt', 'admission'))
    ) as corrected,
from reported_turns
inner join (select turn_id, check_state from handbacks where has_edits and check_state != 'no_code') using (turn_id)
left join followed using (turn_id)
group by all
order by all
