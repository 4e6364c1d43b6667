/*
description: Leak rates over all time, and by project, model and client version.
mode: rebuilt
key: [grouped_by, group_name, dimension]
columns:
  grouped_by: {type: varchar, about: What the scores are grouped by., values: [all, project, model, client_version]}
  group_name: {type: varchar, about: "The project, model or version; `all` for the whole history."}
  dimension: {type: varchar, about: What was scored.}
  leaks: {type: bigint, about: Scores of 0., at_least: 0}
  applicable: {type: bigint, about: Scores given., at_least: 0}
  session_count: {type: bigint, about: Sessions that those scores come from., at_least: 0}
  rate: {type: double, about: "Leaks over applicable, weighted where turns were sampled; null with no scores.", at_least: 0, at_most: 1}
  rate_low: {type: double, about: Lower end of the session-clustered 95% interval., at_least: 0, at_most: 1}
  rate_high: {type: double, about: Upper end of that interval., at_least: 0, at_most: 1}
*/
with per_session as (
    select grouped_by, group_name, dimension, tally(score = 0, weight) as tally,
    from grouped
    group by grouped_by, group_name, dimension, session_id
)

select grouped_by, group_name, dimension, histogram(tally) as leaks,
from per_session
group by grouped_by, group_name, dimension
order by grouped_by, group_name, dimension
