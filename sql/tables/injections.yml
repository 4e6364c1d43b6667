description: One row per run of the prompt hook, whether or not it had anything to say.
group: live
build: per_session
depends_on: [nudges]
key: [event_id]
columns:
  event_id: {type: varchar, about: The run of the hook., references: hook_events}
  session_id: {type: varchar, about: Its session.}
  turn_id: {type: varchar, about: "The turn, once the transcript has been read.", references: turns}
  occurred_at: {type: timestamptz, about: When it ran.}
  text: {type: varchar, about: "The drift block; null where it stayed silent."}
  skipped_reason:
    type: varchar
    about: Why it stayed silent.
    values:
      [machine_prompt, nothing_to_say, unchanged, stale_snapshot, no_snapshot, switched_off, paused, observe_only, held_out, fault]
  is_delivered: {type: boolean, about: Whether the transcript shows that the text was added to the model's context.}
