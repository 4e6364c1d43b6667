/*
description: One row per tool call, subagents included, with its result.
mode: view
key: [tool_call_id]
rows_of: call_index
columns:
  tool_call_id: {type: varchar, about: The API's id for the call.}
  session_id: {type: varchar, about: "Its session. For a subagent whose parent is absent, `sessions` has no such row."}
  turn_id: {type: varchar, about: "Its turn; null where the prompt or the parent is absent.", references: turns}
  message_id: {type: varchar, about: The response that sent it. Calls sent together share it., references: messages}
  agent_id: {type: varchar, about: "The subagent; null on the main thread."}
  position: {type: bigint, about: Orders everything within a session.}
  called_at: {type: timestamptz, about: When it was sent.}
  finished_at: {type: timestamptz, about: When its result was written.}
  cwd: {type: varchar, about: The working directory at the time.}
  git_branch: {type: varchar, about: "The branch when it was sent, as in `turns`."}
  tool: {type: varchar, about: "The tool's name, as recorded."}
  tool_kind:
    type: varchar
    about: What sort of tool it is.
    values: [read, search, edit, shell, poll, delegate, web, ask, plan, mcp, other]
  command: {type: varchar, about: "The shell command, if it has one."}
  file_path: {type: varchar, about: "The file or folder, if it names one."}
  input: {type: varchar, about: "Its arguments as JSON, clipped. Another agent's are under Claude Code's names."}
  input_digest: {type: varchar, about: "Equal for calls with equal arguments, `description` and `timeout` aside."}
  result: {type: varchar, about: "What the model was shown, clipped. Another agent's is put in Claude Code's form."}
  result_digest: {type: varchar, about: Equal for results that were equal before clipping.}
  result_chars: {type: bigint, about: The result's length before clipping., at_least: 0}
  is_error: {type: boolean, about: "The client's error flag, which also covers refusals; null with no result."}
  outcome:
    type: varchar
    about: "How the call ended. `unknown` means no result. A failure hidden by a pipe is `ok`."
    values: [ok, failed, refused, cancelled, unknown]
  task_id: {type: varchar, about: The subagent or background job that it started.}
*/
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
    calls.git_branch,
    calls.label as tool,
    calls.detail as tool_kind,
    calls.input ->> 'command' as command,
    coalesce(calls.input ->> 'file_path', calls.input ->> 'notebook_path', calls.input ->> 'path') as file_path,
    calls.input,
    calls.digest as input_digest,
    results.result,
    results.digest as result_digest,
    results.text_chars as result_chars,
    results.is_error,
    coalesce(results.label, 'unknown') as outcome,
    results.task_id,
from internal.call_index as pairs
inner join internal.entries as calls on pairs.call_no = calls.entry_no
left join internal.entries as results on pairs.result_no = results.entry_no
