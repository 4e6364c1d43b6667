/*
description: "One row per time the user corrected the agent, after your marks and the judge's decisions."
mode: by_session
key: [correction_id]
columns:
  correction_id: {type: varchar, about: "`prompt_turn_id`, a colon, and a number that is 0 for the turn's prompt. An imported one starts `legacy:`."}
  session_id: {type: varchar, about: "The session in which the user said it. For an imported one, `sessions` may have no such row."}
  prompt_turn_id: {type: varchar, about: "The turn that the words opened, or were typed during; null for an imported one that matches none.", references: turns}
  corrected_turn_id:
    type: varchar
    about: The last turn in which the agent had answered. For a refusal or words typed mid-turn, the running turn.
    references: turns
  source:
    type: varchar
    about: >-
      How it is known: from the `prompt`, from the agent's `admission` where the prompt alone was not enough,
      from words typed with a `refusal` or `mid_turn`, or from an imported `legacy` record.
    values: [prompt, admission, refusal, mid_turn, legacy]
  reason:
    type: varchar
    about: >-
      What the user reported: a problem that outlived a fix, work that is wrong, something the agent did or
      left out (`blame`), something that does not work (`fault`), or a pasted error.
    values: [still_broken, wrong, blame, fault, error_log, other]
  quote: {type: varchar, about: "The user's words, at most 240 characters."}
  occurred_at: {type: timestamptz, about: "When that turn started or, for an imported one, when it was logged."}
  confidence: {type: double, about: "The chance that it is a correction, by the scorer; null where that gives none.", at_least: 0, at_most: 1}
*/
with readings as (
    from internal.correction_readings where session_id in (select session_id from pending)
),

-- The user's mark outranks the judge's decision.
ruled as (
    select distinct on (subject_id)
        subject_id as correction_id,
        session_id,
        turn_id as prompt_turn_id,
        turn_ids[1] as corrected_turn_id,
        correction_source as source,
        reason,
        quote,
        occurred_at,
        ruling in ('confirmed', 'upheld') as does_stand,
    from internal.rulings
    where kind = 'correction' and session_id in (select session_id from pending)
    order by subject_id, ruled_by = 'judge'
),

found as (
    select readings.* exclude (is_flagged, is_uncertain),
    from readings
    left join ruled using (correction_id)
    where coalesce(does_stand, is_flagged)
    union all by name
    select * exclude (does_stand),
    from ruled
    anti join readings using (correction_id)
    where does_stand and source != 'legacy'
),

imported as (
    select id, session_id, occurred_at, body ->> 'quote' as quote,
    from internal.journal
    where type = 'legacy_correction' and session_id in (select session_id from pending)
),

prompts as (
    select
        turn_id,
        session_id,
        started_at,
        ended_at,
        last_value(if(status = 'unanswered', null, turn_id) ignore nulls) over (
            partition by session_id order by position, turn_id rows between unbounded preceding and 1 preceding
        ) as earlier_turn_id,
    from turns
    where session_id in (select session_id from imported)
),

-- The hook ran a moment before or after its prompt was written. Later than that, it was typed mid-turn.
matched as (
    select
        id,
        imported.session_id,
        occurred_at,
        quote,
        occurred_at <= started_at + interval 10 second as is_opening,
        if(is_opening or occurred_at <= ended_at + interval 1 minute, turn_id, null) as prompt_turn_id,
        if(is_opening, earlier_turn_id, prompt_turn_id) as corrected_turn_id,
    from imported
    asof left join prompts
        on imported.session_id = prompts.session_id and occurred_at + interval 2 second >= started_at
)

from found
union all by name
-- Imported corrections join ours, except where we found the same one.
select
    'legacy:' || id as correction_id,
    session_id,
    prompt_turn_id,
    corrected_turn_id,
    'legacy' as source,
    'other' as reason,
    quote,
    occurred_at,
from matched
anti join (from found union all by name from readings where is_flagged) as ours using (prompt_turn_id)
qualify
    (prompt_turn_id is null or row_number() over (partition by prompt_turn_id order by occurred_at, id) = 1)
    and 'legacy:' || id not in (select correction_id from ruled where not does_stand)
