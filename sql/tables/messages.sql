-- Each block of a response is its own row, and repeats the usage so far.
with blocks as not materialized (
    select *, kind = 'reply' and text is not null as is_prose,
    from pending_entries
    where kind in ('reply', 'call')
),

-- Strings in an aggregate's state are slow and large, so they are joined on afterwards.
totals as (
    select
        message_id,
        arg_min(entry_no, (position::hugeint << 64) + hash(session_id)) as first_no,
        min(position) as position,
        min(occurred_at) as created_at,
        arg_max(stop_reason, position) as stop_reason,
        count(*) filter (kind = 'call') as tool_call_count,
        max(input_tokens) as input_tokens,
        max(output_tokens) as output_tokens,
        max(cache_read_tokens) as cache_read_tokens,
        max(cache_write_tokens) as cache_write_tokens,
        count(*) filter (is_prose) as prose_count,
        min(entry_no) filter (is_prose) as prose_no,
    from blocks
    group by message_id
),

responses as materialized (
    select totals.* exclude (first_no), session_id, turn_id, agent_id, model,
    from totals
    inner join blocks on totals.first_no = blocks.entry_no
),

joined_prose as (
    select message_id, string_agg(text, chr(10) || chr(10) order by position, entry_id) as text,
    from blocks
    where is_prose and message_id in (select message_id from responses where prose_count > 1)
    group by message_id
)

-- Nearly all prose is one block, which can pass through without being held in memory.
select responses.* exclude (prose_count, prose_no), entries.text,
from pending_entries as entries
inner join responses on entries.entry_no = responses.prose_no and prose_count = 1
union all
select responses.* exclude (prose_count, prose_no), joined_prose.text,
from responses
left join joined_prose using (message_id)
where prose_count != 1
