-- Each flag with all that it can be chosen by, ranked as `beast flags` lists them.
select
    flags.*,
    agent,
    model,
    branch,
    occurred_at::date as day,
    row_number() over (
        order by source = 'legacy', seriousness desc, confidence desc nulls last, occurred_at desc, flag_id
    ) as rank,
from flags
left join turn_list using (turn_id)
