/*
description: One row per commit that the agent made, as git's own output names it. One made with `--quiet` has none.
mode: view
columns:
  commit_sha: {type: varchar, about: Its abbreviated id. A rebase or an amendment gives the work another.}
  git_branch: {type: varchar, about: "The branch that git named; `HEAD` where none was checked out."}
  subject: {type: varchar, about: The first line of its message.}
  session_id: {type: varchar, about: Its session.}
  turn_id: {type: varchar, about: Its turn., references: turns}
  tool_call_id: {type: varchar, about: The call that made it.}
  committed_at: {type: timestamptz, about: When that call ended.}
*/
with lines as (
    select
        *,
        unnest(regexp_extract_all(result, '(?m)^\[[^\]\n]{1,300} [0-9a-f]{7,64}\] .*')) as line,
    from tool_calls
    where tool_kind = 'shell' and regexp_matches(command, '\bgit\b(?s:.*)\b(commit|cherry-pick|revert|rebase)\b')
)

select
    regexp_extract(line, '^[^\]]* ([0-9a-f]+)\]', 1) as commit_sha,
    if(starts_with(line, '[detached HEAD '), 'HEAD', regexp_extract(line, '^\[(\S+)', 1)) as git_branch,
    regexp_extract(line, '\] (.*)', 1) as subject,
    session_id,
    turn_id,
    tool_call_id,
    finished_at as committed_at,
from lines
