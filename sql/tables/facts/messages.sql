/*
description: >-
  One row per model response, subagents included. Text that the client wrote in the model's name, such as
  an API error, is in `turn_events` instead.
mode: by_session
key: [message_id]
columns:
  message_id: {type: varchar, about: The API's message id.}
  session_id: {type: varchar, about: "Its session. For a subagent whose parent is absent, `sessions` has no such row."}
  turn_id: {type: varchar, about: "Its turn; null where the prompt or the parent is absent.", references: turns}
  agent_id: {type: varchar, about: "The subagent; null on the main thread."}
  position: {type: bigint, about: Orders everything within a session.}
  created_at: {type: timestamptz, about: When its first block was written.}
  model: {type: varchar, about: The model that answered.}
  stop_reason: {type: varchar, about: "Why it ended; older clients often record none."}
  text: {type: varchar, about: "Its prose, without thinking or tool calls."}
  tool_call_count: {type: integer, about: Calls sent together in it., at_least: 0}
  input_tokens: {type: bigint, about: Input tokens that were not cached., at_least: 0}
  output_tokens: {type: bigint, about: "Output tokens, thinking included.", at_least: 0}
  cache_read_tokens: {type: bigint, about: Input tokens read from the cache., at_least: 0}
  cache_write_tokens: {type: bigint, about: Input tokens written to the cache., at_least: 0}
*/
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
