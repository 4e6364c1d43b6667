description: What the detectors remembered near the end of each long, recent session, to go on from there.
is_internal: true
mode: by_session
key: [session_id]
columns:
  session_id: {type: varchar, about: The session.}
  turn_id: {type: varchar, about: The first turn that they had not seen.}
  digest: {type: varchar, about: "Of the turns before that one, and of the code and settings that read them."}
  memory: {type: varchar, about: "The detectors, pickled and compressed, in base 64."}
