/*
description: >-
  One row per thing that a person reads in a conversation, with its words as a search compares them. What was
  written stays in the archive.
is_internal: true
mode: by_session
columns:
  entry_no: {type: bigint, about: Its entry.}
  passage_id: {type: varchar, about: "The id of its call, or else of its row. A prompt's is its turn's."}
  session_id: {type: varchar, about: Its session.}
  turn_id: {type: varchar, about: Its turn.}
  position: {type: bigint, about: Orders everything within a session. It is close to the time in microseconds.}
  kind: {type: varchar, about: "`prompt`, `reply`, `command`, `path`, another `call`, or an `event`."}
  is_subagent: {type: boolean, about: Whether it is off the main thread.}
  words: {type: varchar, about: "The prompt, reply, command or path, composed and in lower case."}
*/
with readable as (
    select
        *,
        json_extract_string(input, ['command', 'file_path', 'notebook_path', 'path']) as arguments,
        coalesce(arguments[1], arguments[2], arguments[3], arguments[4]) as subject,
        case
            when kind = 'call' then if(arguments[1] is not null, 'command', if(subject is null, 'call', 'path'))
            when label = 'notification' then 'event'
            when kind = 'event' and label in ('queued_prompt', 'refusal') then 'prompt'
            else kind
        end as passage_kind,
    from pending_entries
    where
        kind in ('prompt', 'call')
        or (kind = 'reply' and text is not null)
        or (kind = 'event' and label in ('api_error', 'compaction', 'gap', 'interruption', 'queued_prompt', 'refusal'))
)

select
    entry_no,
    if(kind = 'call', tool_call_id, entry_id) as passage_id,
    session_id,
    turn_id,
    position,
    passage_kind as kind,
    agent_id is not null as is_subagent,
    if(passage_kind = 'event', null, lower(nfc_normalize(coalesce(subject, text)))) as words,
from readable
