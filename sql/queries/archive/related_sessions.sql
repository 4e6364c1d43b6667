-- Sessions, not yet pending, that share a row, turn, message or call with one that is.
with mine as (
    select entry_id, opener_id, message_id, tool_call_id,
    from internal.entries
    where session_id in (select session_id from pending)
),

related as (
    select session_id from internal.entries where entry_id in (select entry_id from mine)
    union
    select session_id from internal.entries where opener_id in (select opener_id from mine)
    union
    select session_id from internal.entries where message_id in (select message_id from mine)
    union
    select session_id
    from internal.entries
    where kind != 'event' and tool_call_id in (select tool_call_id from mine)
)

select session_id from related anti join pending using (session_id)
