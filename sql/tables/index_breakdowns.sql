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
