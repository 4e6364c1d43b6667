description: Each archived thing once, with the session and turn that it belongs to.
group: facts
is_internal: true
build: identity
depends_on: [entries]
columns:
  entry_no: {type: bigint, about: The copy that counts.}
  session_id: {type: varchar, about: The session that owns it.}
  turn_id: {type: varchar, about: "Its turn, if it has one."}
  kind: {type: varchar, about: The entry's kind.}
