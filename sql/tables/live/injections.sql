/*
description: One row per run of the prompt hook, whether or not it had anything to say.
mode: by_session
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
*/
select
    events.event_id,
    events.session_id,
    events.turn_id,
    events.occurred_at,
    nudges.text,
    hook_rows.skipped_reason,
    coalesce(nudges.is_delivered, false) as is_delivered,
from hook_events as events
inner join internal.hook_rows on events.event_id = hook_rows.id
left join nudges on events.event_id = nudges.event_id and nudges.kind = 'drift'
where events.session_id in (select session_id from pending) and events.event = 'UserPromptSubmit'
