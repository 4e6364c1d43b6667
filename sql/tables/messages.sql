-- Each block of a response is its own row, and repeats the usage so far.
with blocks as not materialized (
    select *,
    from internal.owned
    where session_id in (select session_id from pending) and kind in ('reply', 'call')
),

prose as (
    select message_id, string_agg(text, chr(10) || chr(10) order by position, entry_id) as text,
    from blocks
    where kind = 'reply' and text is not null
    group by message_id
),

responses as (
    select
        message_id,
        arg_min(session_id, (position, session_id)) as session_id,
        arg_min(turn_id, (position, session_id)) as turn_id,
        min(agent_id) as agent_id,
        min(position) as position,
        min(occurred_at) as created_at,
        min(model) as model,
        arg_max(stop_reason, position) as stop_reason,
        count(*) filter (kind = 'call') as tool_call_count,
        max(input_tokens) as input_tokens,
        max(output_tokens) as output_tokens,
        max(cache_read_tokens) as cache_read_tokens,
        max(cache_write_tokens) as cache_write_tokens,
    from blocks
    group by message_id
)

select responses.*, prose.text,
from responses
left join prose using (message_id)
