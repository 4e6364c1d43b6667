with per_session as (
    select grouped_by, group_name, dimension, tally(score = 0, weight) as tally,
    from grouped
    group by grouped_by, group_name, dimension, session_id
)

select grouped_by, group_name, dimension, histogram(tally) as leaks,
from per_session
group by grouped_by, group_name, dimension
order by grouped_by, group_name, dimension
