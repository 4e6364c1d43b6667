-- tool_calls for the wanted turns. Its outer join would read every result in the archive.
with pairs as materialized (
    select coalesce(turn_id, 'no turn:' || session_id) as turn_key, tool_call_id, call_no, result_no,
    from internal.call_index
    where turn_key in (select turn_id from wanted)
),

-- One scan for both, as unpacking the text is most of the cost.
entries as materialized (
    select entry_no, position, message_id, agent_id, acts_as, label, detail, text, digest, text_chars, task_id, cwd,
    from internal.entries
    where entry_no in (select unnest([call_no, result_no]) from pairs)
)

select
    pairs.turn_key,
    pairs.tool_call_id,
    calls.position,
    calls.message_id,
    calls.agent_id,
    coalesce(calls.acts_as, calls.label),
    calls.detail,
    calls.text,
    calls.digest,
    coalesce(results.label, 'unknown'),
    coalesce(results.text, ''),
    coalesce(results.digest, ''),
    coalesce(results.text_chars, 0),
    results.task_id,
    coalesce(calls.cwd, ''),
from pairs
inner join entries as calls on pairs.call_no = calls.entry_no
left join entries as results on pairs.result_no = results.entry_no
