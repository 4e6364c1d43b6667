/*
description: One row per day, over the 7 days that end then. The Beast Index is passes over scores, pooled.
mode: rebuilt
key: [day]
columns:
  day: {type: date, about: The last local day of the window.}
  dimensions: {type: "varchar[]", about: The dimensions that it covers.}
  passes: {type: bigint, about: Scores of 1., at_least: 0}
  applicable: {type: bigint, about: Scores given., at_least: 0}
  session_count: {type: bigint, about: Sessions that those scores come from., at_least: 0}
  rate: {type: double, about: "Passes over applicable, weighted where turns were sampled; null with no scores.", at_least: 0, at_most: 1}
  rate_low: {type: double, about: Lower end of the session-clustered 95% interval., at_least: 0, at_most: 1}
  rate_high: {type: double, about: Upper end of that interval., at_least: 0, at_most: 1}
*/
with per_session as (
    select window_end as day, tally(score = 1, weight) as tally,
    from windowed
    group by window_end, session_id
),

covered as (
    select window_end as day, list_sort(list(distinct dimension)) as dimensions,
    from windowed
    group by window_end
)

select day, coalesce(dimensions, []) as dimensions, passes,
from calendar
left join covered using (day)
left join (select day, histogram(tally) as passes from per_session group by day) as tallies using (day)
order by day
