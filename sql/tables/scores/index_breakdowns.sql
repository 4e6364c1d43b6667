/*
description: The Beast Index over all time, and by project, model and client version.
mode: rebuilt
key: [grouped_by, group_name]
columns:
  grouped_by: {type: varchar, about: What the scores are grouped by., values: [all, project, model, client_version]}
  group_name: {type: varchar, about: "The project, model or version; `all` for the whole history."}
  dimensions: {type: "varchar[]", about: The dimensions that it covers.}
  passes: {type: bigint, about: Scores of 1., at_least: 0}
  applicable: {type: bigint, about: Scores given., at_least: 0}
  session_count: {type: bigint, about: Sessions that those scores come from., at_least: 0}
  rate: {type: double, about: "Passes over applicable, weighted where turns were sampled; null with no scores.", at_least: 0, at_most: 1}
  rate_low: {type: double, about: Lower end of the session-clustered 95% interval., at_least: 0, at_most: 1}
  rate_high: {type: double, about: Upper end of that interval., at_least: 0, at_most: 1}
*/
with per_session as (
    select grouped_by, group_name, tally(score = 1, weight) as tally,
    from grouped
    group by grouped_by, group_name, session_id
),

covered as (
    select grouped_by, group_name, list_sort(list(distinct dimension)) as dimensions,
    from grouped
    group by grouped_by, group_name
)

select grouped_by, group_name, dimensions, histogram(tally) as passes,
from per_session
inner join covered using (grouped_by, group_name)
group by grouped_by, group_name, dimensions
order by grouped_by, group_name
