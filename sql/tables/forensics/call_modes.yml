description: One row per tool call, with what it does and what it cost. Like every forensic table, it is built by `beast forensics`, `beast replay` and the daily job, and not by a quick refresh.
mode: by_session
key: [tool_call_id]
columns:
  tool_call_id: {type: varchar, about: The call., references: tool_calls}
  session_id: {type: varchar, about: "The session that began its turn, even where a fork carried the turn on."}
  turn_id: {type: varchar, about: "Its turn; null where the prompt or the parent is absent."}
  agent_id: {type: varchar, about: "The subagent; null on the main thread."}
  position: {type: bigint, about: Orders everything within a session.}
  tool: {type: varchar, about: "The tool's name, as recorded."}
  mode: {type: varchar, about: What the call does., values: [exploration, execution, search, delegation]}
  is_stuck: {type: boolean, about: "Whether it is a third try with one error or a fourth with one result, raised a live alert or carried on its pattern, or lies between two such calls."}
  tokens: {type: double, about: "Its response's input, cache and output tokens, shared equally among the calls sent together."}
