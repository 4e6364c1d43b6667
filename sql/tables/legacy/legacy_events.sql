/*
description: >-
  One row per imported record that is neither a score nor a correction: beast-mode's injections, action gaps
  and digests, and autohealth's trace.
mode: view
columns:
  kind: {type: varchar, about: What it was., values: [injection, action_gap, digest, health_trace]}
  occurred_at: {type: timestamptz, about: "Its time; for a digest, the start of its date in UTC."}
  session_id: {type: varchar, about: "Its session. autohealth kept 12 characters, which are completed where one session fits."}
  details:
    type: json
    about: >-
      Its other fields. A digest's `leak_rate` is really the leak rate, and signals that autohealth could not
      measure are null.
*/
with prefixes as (
    select left(session_id, 12) as prefix, min(session_id) as whole,
    from sessions
    group by prefix
    having count(*) = 1
)

select
    body ->> 'kind' as kind,
    occurred_at,
    coalesce(whole, session_id) as session_id,
    body -> 'details' as details,
from internal.journal
left join prefixes on session_id = prefix
where type = 'legacy_event'
