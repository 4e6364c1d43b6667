/*
description: One row per thing that happened in a session, other than a prompt, a response or a call.
mode: by_session
key: [event_id]
columns:
  event_id: {type: varchar, about: "The row's `uuid`, with a suffix where one row gave several facts."}
  session_id: {type: varchar, about: Its session.}
  turn_id: {type: varchar, about: "The running turn; null before the first prompt.", references: turns}
  agent_id: {type: varchar, about: "The subagent; null on the main thread."}
  position: {type: bigint, about: Orders everything within a session.}
  occurred_at: {type: timestamptz, about: When it was written.}
  kind:
    type: varchar
    about: >-
      What happened. `queued_prompt` is words typed mid-turn, `refusal` is the user turning a call down,
      `injected` is text from the client, `brief` is a subagent's prompt, `stop` is the client's note that
      the agent stopped, and `gap` is a row lost to a damaged line.
    values:
      [api_error, brief, command_output, compact_summary, compaction, gap, hook, injected, interruption,
       notification, queued_prompt, refusal, shell_output, stop]
  detail: {type: varchar, about: "For a hook, its event and kind of output. For a compaction, its trigger."}
  text: {type: varchar, about: "Its text, clipped. For a refusal, what the user typed."}
  tool_call_id: {type: varchar, about: The call that it concerns.}
*/
select
    entry_id as event_id,
    session_id,
    turn_id,
    agent_id,
    position,
    occurred_at,
    label as kind,
    detail,
    text,
    tool_call_id,
from pending_entries
where pending_entries.kind = 'event' and label != 'title'
