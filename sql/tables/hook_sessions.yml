description: One row per session in which a hook saw a prompt. One with no transcript is unscored.
group: live
build: per_session
depends_on: [hook_rows, sessions]
key: [session_id]
columns:
  session_id: {type: varchar, about: The client's session id.}
  cwd: {type: varchar, about: The first working directory.}
  started_at: {type: timestamptz, about: When a hook first ran.}
  ended_at: {type: timestamptz, about: When a hook last ran.}
  constitution_hash: {type: varchar, about: "The Constitution at its start, kept as `constitutions/<hash>.md`."}
  has_transcript: {type: boolean, about: "Whether `sessions` has it. If not, none of its turns is scored."}
