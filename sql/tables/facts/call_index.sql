/*
description: Joins each call to its result. Their text stays in the archive, so that it is stored once.
is_internal: true
mode: by_session
key: [tool_call_id]
columns:
  tool_call_id: {type: varchar, about: The call.}
  session_id: {type: varchar, about: Its session.}
  turn_id: {type: varchar, about: Its turn.}
  call_no: {type: bigint, about: The call's entry.}
  result_no: {type: bigint, about: The result's entry.}
*/
with entries as (
    select entry_no, session_id, turn_id, kind, tool_call_id,
    from pending_entries
    where kind in ('call', 'result')
)

select
    calls.tool_call_id,
    calls.session_id,
    calls.turn_id,
    calls.entry_no as call_no,
    results.entry_no as result_no,
from entries as calls
left join (select * from entries where kind = 'result') as results using (tool_call_id)
where calls.kind = 'call'
order by calls.entry_no
