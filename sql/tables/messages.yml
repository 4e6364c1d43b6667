description: >-
  One row per model response, subagents included. Text that the client wrote in the model's name, such as
  an API error, is in `turn_events` instead.
group: facts
build: per_session
depends_on: [owned]
key: [message_id]
columns:
  message_id: {type: varchar, about: The API's message id.}
  session_id: {type: varchar, about: "Its session. For a subagent whose parent is absent, `sessions` has no such row."}
  turn_id: {type: varchar, about: "Its turn; null where the prompt or the parent is absent.", references: turns}
  agent_id: {type: varchar, about: "The subagent; null on the main thread."}
  position: {type: bigint, about: Orders everything within a session.}
  created_at: {type: timestamptz, about: When its first block was written.}
  model: {type: varchar, about: The model that answered.}
  stop_reason: {type: varchar, about: "Why it ended; older clients often record none."}
  text: {type: varchar, about: "Its prose, without thinking or tool calls."}
  tool_call_count: {type: integer, about: Calls sent together in it., at_least: 0}
  input_tokens: {type: bigint, about: Input tokens that were not cached., at_least: 0}
  output_tokens: {type: bigint, about: "Output tokens, thinking included.", at_least: 0}
  cache_read_tokens: {type: bigint, about: Input tokens read from the cache., at_least: 0}
  cache_write_tokens: {type: bigint, about: Input tokens written to the cache., at_least: 0}
