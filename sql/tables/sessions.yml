description: One row per conversation. A fork is its own session, and holds only what it added.
group: facts
build: per_session
depends_on: [owned]
key: [session_id]
columns:
  session_id: {type: varchar, about: The client's session id.}
  agent: {type: varchar, about: "The agent that wrote it: `claude-code`, `codex` or `gemini`."}
  project: {type: varchar, about: "The first working directory, with a worktree folded into its repository."}
  cwd: {type: varchar, about: "The first working directory, as recorded."}
  entrypoint: {type: varchar, about: "How the client was started, such as `cli` or `sdk-cli`; null in older clients."}
  started_at: {type: timestamptz, about: When its first main-thread row was written.}
  ended_at: {type: timestamptz, about: When its last main-thread row was written.}
