description: One row per main-thread prompt and all that answers it.
group: facts
build: per_session
depends_on: [sessions, messages, call_index, turn_events]
key: [turn_id]
columns:
  turn_id: {type: varchar, about: "The `uuid` of the row that opens it. For Codex, its own turn id where it has one."}
  session_id: {type: varchar, about: The session in which it first happened., references: sessions}
  position: {type: bigint, about: Orders everything within a session.}
  kind:
    type: varchar
    about: "What opened it: a person, a slash command, an approved plan, a background job or a `!` command."
    values: [human, command, plan, notification, shell]
  status:
    type: varchar
    about: "How it ended. Only a `finished` turn is scored. A `damaged` one lost a row to a rejected line."
    values: [finished, interrupted, unfinished, unanswered, damaged]
  has_end_marker: {type: boolean, about: "Whether the transcript shows that the agent stopped, rather than merely ending."}
  is_rewound: {type: boolean, about: Whether the user later went back to a point before it.}
  started_at: {type: timestamptz, about: When the prompt was written.}
  ended_at: {type: timestamptz, about: When the main thread last responded.}
  model: {type: varchar, about: The model of the main thread's last response.}
  client_version: {type: varchar, about: The client's version at the prompt.}
  prompt_id: {type: varchar, about: "`turnPromptId`, else `promptId`; null in older clients."}
  cwd: {type: varchar, about: The working directory at the prompt.}
  prompt: {type: varchar, about: "The prompt, without the context that the client wraps around it."}
  reply: {type: varchar, about: The main thread's last prose.}
  tool_call_count: {type: integer, about: "Calls, subagents included.", at_least: 0}
  output_tokens: {type: bigint, about: "Output tokens, subagents included.", at_least: 0}
