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
