with per_session as (
    select window_end as day, list(distinct dimension) as dimensions, tally(score = 1, weight) as tally,
    from windowed
    group by window_end, session_id
)

select
    day,
    list_sort(list_distinct(flatten(list(dimensions)))) as dimensions,
    list(tally) filter (tally is not null) as passes,
from calendar
left join per_session using (day)
group by day
order by day
