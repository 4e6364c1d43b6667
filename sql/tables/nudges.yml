description: One row per thing that a hook told the agent.
group: live
build: per_session
depends_on: [hook_events, turn_events, tool_calls]
key: [event_id, kind]
columns:
  event_id: {type: varchar, about: The run of the hook., references: hook_events}
  session_id: {type: varchar, about: Its session.}
  turn_id: {type: varchar, about: "The running turn, if it is known.", references: turns}
  occurred_at: {type: timestamptz, about: When it was said.}
  kind:
    type: varchar
    about: Which feedback it was, by the name of its switch.
    values: [constitution, drift, spiral, parallelism_gate, action_gate, claim_gate, blocker]
  text: {type: varchar, about: What the agent was told.}
  evidence: {type: "varchar[]", about: What `beast why` shows for it.}
  tool_call_id: {type: varchar, about: "The call that set it off, if one did."}
  is_delivered: {type: boolean, about: Whether the transcript shows that it was added to the model's context.}
