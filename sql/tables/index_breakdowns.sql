with per_session as (
    select grouped_by, group_name, list(distinct dimension) as dimensions, tally(score = 1, weight) as tally,
    from grouped
    group by grouped_by, group_name, session_id
)

select
    grouped_by,
    group_name,
    list_sort(list_distinct(flatten(list(dimensions)))) as dimensions,
    list(tally) as passes,
from per_session
group by grouped_by, group_name
order by grouped_by, group_name
