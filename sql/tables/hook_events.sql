with prompts as (
    select session_id, prompt_id, arg_min(turn_id, position) as turn_id,
    from turns
    where session_id in (select session_id from pending)
    group by session_id, prompt_id
)

select id as event_id, session_id, turn_id, prompt_id, agent_id, occurred_at, event, detail, text,
from internal.hook_rows
left join prompts using (session_id, prompt_id)
where session_id in (select session_id from pending)
