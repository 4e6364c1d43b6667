/*
description: One row per time that a guard fired.
mode: view
columns:
  guard_id: {type: varchar, about: "The guard, as `beast guard list` names it."}
  action: {type: varchar, about: What it did., values: [tell, ask, deny]}
  session_id: {type: varchar, about: The session.}
  turn_id: {type: varchar, about: "The running turn, if it is known.", references: turns}
  tool_call_id: {type: varchar, about: "The call. At a stop, the last change."}
  occurred_at: {type: timestamptz, about: When.}
  is_delivered: {type: boolean, about: Whether the transcript shows that the model read it.}
*/
select
    split_part(kind, ':', 3) as guard_id,
    split_part(kind, ':', 2) as action,
    session_id,
    turn_id,
    tool_call_id,
    occurred_at,
    is_delivered,
from nudges
where kind like 'guard:%'
