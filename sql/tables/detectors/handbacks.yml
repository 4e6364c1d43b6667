description: >-
  One row per finished turn: whether the code that the session has changed so far was checked after its
  last change. It is read from the calls alone, whatever the reply says.
mode: by_session
key: [turn_id]
columns:
  turn_id: {type: varchar, about: The turn., references: turns}
  session_id: {type: varchar, about: Its session.}
  check_state:
    type: varchar
    about: >-
      `checked` if a check passed after the last change, `failed` if it failed, `unchecked` if none ran,
      `unknown` if the record cannot tell, and `no_code` if the session has changed no code.
    values: [checked, unchecked, failed, unknown, no_code]
  has_edits: {type: boolean, about: Whether this turn changed code.}
  changed_file: {type: varchar, about: The file that was changed last.}
  change_call_id: {type: varchar, about: The call that changed it., references: tool_calls}
  check_command: {type: varchar, about: "The check that decides the state, where there is one."}
  check_call_id: {type: varchar, about: The call that ran it., references: tool_calls}
  evidence: {type: varchar, about: "Why, in a sentence."}
  unrecognised_commands:
    type: "varchar[]"
    about: The leading words of commands run after the last change that may be the project's own checks.
