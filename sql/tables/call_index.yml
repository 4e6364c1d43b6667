description: Joins each call to its result. Their text stays in the archive, so that it is stored once.
group: facts
is_internal: true
build: per_session
depends_on: [owned]
key: [tool_call_id]
columns:
  tool_call_id: {type: varchar, about: The call.}
  session_id: {type: varchar, about: Its session.}
  turn_id: {type: varchar, about: Its turn.}
  call_no: {type: bigint, about: The call's entry.}
  result_no: {type: bigint, about: The result's entry.}
