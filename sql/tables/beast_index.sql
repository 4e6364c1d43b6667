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
