-- DuckDB may apply a filter before the join, to entries whose text is not JSON.
with calls as not materialized (
    select *, if(kind = 'call', text, null) as input from internal.entries
)

select
    pairs.tool_call_id,
    pairs.session_id,
    pairs.turn_id,
    calls.message_id,
    calls.agent_id,
    calls.position,
    calls.occurred_at as called_at,
    results.occurred_at as finished_at,
    calls.cwd,
    calls.label as tool,
    calls.detail as tool_kind,
    calls.input ->> 'command' as command,
    coalesce(calls.input ->> 'file_path', calls.input ->> 'notebook_path', calls.input ->> 'path') as file_path,
    calls.input,
    calls.digest as input_digest,
    results.text as result,
    results.digest as result_digest,
    results.text_chars as result_chars,
    results.is_error,
    coalesce(results.label, 'unknown') as outcome,
    results.task_id,
from internal.call_index as pairs
inner join calls on pairs.call_no = calls.entry_no
left join internal.entries as results on pairs.result_no = results.entry_no
