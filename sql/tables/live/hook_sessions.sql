/*
description: One row per session in which a hook saw a prompt. One with no transcript is unscored.
mode: by_session
key: [session_id]
columns:
  session_id: {type: varchar, about: The client's session id.}
  cwd: {type: varchar, about: The first working directory.}
  started_at: {type: timestamptz, about: When a hook first ran.}
  ended_at: {type: timestamptz, about: When a hook last ran.}
  constitution_hash: {type: varchar, about: "The Constitution at its start, kept as `constitutions/<hash>.md`."}
  has_transcript: {type: boolean, about: "Whether `sessions` has it. If not, none of its turns is scored."}
*/
select
    session_id,
    arg_min(cwd, occurred_at) as cwd,
    min(occurred_at) as started_at,
    max(occurred_at) as ended_at,
    arg_min(constitution_hash, occurred_at) as constitution_hash,
    session_id in (select session_id from sessions) as has_transcript,
from internal.hook_rows
where session_id in (select session_id from pending)
group by session_id
having bool_or(event = 'UserPromptSubmit')
