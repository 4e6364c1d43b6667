-- tool_calls for the wanted turns. Its outer join would read every result in the archive.
with pairs as materialized (
    select coalesce(turn_id, 'no turn:' || session_id) as turn_key, tool_call_id, call_no, result_no,
    from internal.call_index
    where turn_key in (select turn_id from wanted)
),

results as materialized (
    select entry_no, label, result, digest, text_chars, task_id,
    from internal.entries
    where entry_no in (select result_no from pairs)
)

select
    pairs.turn_key,
    pairs.tool_call_id,
    calls.position,
    calls.message_id,
    calls.agent_id,
    coalesce(calls.acts_as, calls.label),
    calls.detail,
    calls.input,
    calls.digest,
    coalesce(results.label, 'unknown'),
    coalesce(results.result, ''),
    coalesce(results.digest, ''),
    coalesce(results.text_chars, 0),
    results.task_id,
    coalesce(calls.cwd, ''),
from pairs
inner join internal.entries as calls on pairs.call_no = calls.entry_no
left join results on pairs.result_no = results.entry_no
