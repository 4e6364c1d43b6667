/*
description: One row per day and dimension, over the 7 days that end then, from the first score to today.
mode: rebuilt
key: [day, dimension]
columns:
  day: {type: date, about: The last local day of the window.}
  dimension: {type: varchar, about: What was scored.}
  leaks: {type: bigint, about: Scores of 0., at_least: 0}
  applicable: {type: bigint, about: Scores given., at_least: 0}
  session_count: {type: bigint, about: Sessions that those scores come from., at_least: 0}
  rate: {type: double, about: "Leaks over applicable, weighted where turns were sampled; null with no scores.", at_least: 0, at_most: 1}
  rate_low: {type: double, about: Lower end of the session-clustered 95% interval., at_least: 0, at_most: 1}
  rate_high: {type: double, about: Upper end of that interval., at_least: 0, at_most: 1}
*/
with per_session as (
    select window_end as day, dimension, tally(score = 0, weight) as tally,
    from windowed
    group by window_end, dimension, session_id
)

select day, dimension, histogram(tally) as leaks,
from calendar
cross join (select distinct dimension from counted)
left join per_session using (day, dimension)
group by day, dimension
order by day, dimension
