/*
description: One row per moment at which feedback on trial was due, whether it was given or withheld.
mode: view
columns:
  trial_id: {type: varchar, about: The trial.}
  session_id: {type: varchar, about: The session.}
  event_id: {type: varchar, about: The run of the hook., references: hook_events}
  turn_id: {type: varchar, about: "The running turn, if it is known.", references: turns}
  occurred_at: {type: timestamptz, about: When.}
  kind: {type: varchar, about: "The feedback, by the name of its switch, or `amendment`."}
  tool_call_id: {type: varchar, about: "The call that set it off, if one did."}
  arm: {type: varchar, about: "The session's arm. A fork is given nothing, and left out.", values: [treated, control, fork]}
  probability: {type: double, about: The chance that the session would be treated., at_least: 0, at_most: 1}
  is_delivered: {type: boolean, about: Whether the transcript shows that the text on trial reached the model.}
*/
with moments as (
    select
        id as event_id,
        trial.id as trial_id,
        trial.arm as arm,
        trial.probability as probability,
        unnest(trial.eligible, recursive := true),
    from internal.hook_rows
    where trial.id is not null
)

select
    trial_id,
    events.session_id,
    event_id,
    events.turn_id,
    events.occurred_at,
    moments.kind,
    moments.tool_call_id,
    arm,
    probability,
    -- Phrases and amendments ride in a text that both arms get.
    exists (
        from nudges
        where
            nudges.event_id = moments.event_id
            and nudges.is_delivered
            and (nudges.kind = moments.kind or (arm = 'treated' and moments.kind in ('phrases', 'amendment')))
    ) as is_delivered,
from moments
inner join hook_events as events using (event_id)
