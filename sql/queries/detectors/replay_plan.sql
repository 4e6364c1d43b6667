-- The turns that each pending session saw, in order. A fork saw turns that it does not own.
-- Calls with no turn are gathered under a stand-in, named for their session.
with seen as (
    select distinct session_id, opener_id as turn_id,
    from internal.entries
    where session_id in (select session_id from pending) and agent_id is null
),

plan as (
    select
        seen.session_id,
        turn_id,
        turns.position,
        turns.session_id = seen.session_id as is_owned,
        1 + turns.tool_call_count as size,
    from seen
    inner join turns using (turn_id)
    union all
    select session_id, 'no turn:' || session_id, 0, true, count(*),
    from internal.call_index
    where session_id in (select session_id from pending) and turn_id is null
    group by session_id
),

-- Sessions that lie together in the archive are read together.
places as (
    select session_id, min(entry_no) as place,
    from internal.owned_entries
    where session_id in (select session_id from pending)
    group by session_id
)

select session_id, turn_id, is_owned, size, sessions.agent, sessions.project,
from plan
left join sessions using (session_id)
inner join places using (session_id)
order by place, position, turn_id
