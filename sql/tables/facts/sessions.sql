/*
description: One row per conversation. A fork is its own session, and holds only what it added.
mode: by_session
key: [session_id]
columns:
  session_id: {type: varchar, about: The client's session id.}
  agent: {type: varchar, about: "The agent that wrote it: `claude-code`, `codex`, `gemini`, `copilot` or `opencode`."}
  project: {type: varchar, about: "The first working directory, with a worktree folded into its repository."}
  cwd: {type: varchar, about: "The first working directory, as recorded."}
  entrypoint: {type: varchar, about: "How the client was started, such as `cli` or `sdk-cli`; null in older clients."}
  started_at: {type: timestamptz, about: When its first main-thread row was written.}
  ended_at: {type: timestamptz, about: When its last main-thread row was written.}
*/
select
    session_id,
    coalesce(min(client), 'claude-code') as agent,
    coalesce(arg_min(project, position), arg_min(cwd, position)) as project,
    arg_min(cwd, position) as cwd,
    arg_min(entrypoint, position) as entrypoint,
    min(occurred_at) as started_at,
    max(occurred_at) as ended_at,
from pending_entries
where agent_id is null and row_type in ('user', 'assistant')
group by session_id
