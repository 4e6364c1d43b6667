-- tool_calls for the calls in `pairs`. `nearby` is the parts of the archive that hold them.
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
inner join nearby as calls on pairs.call_no = calls.entry_no
left join nearby as results on pairs.result_no = results.entry_no
