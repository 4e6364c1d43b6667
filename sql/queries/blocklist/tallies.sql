-- One phrase's counts for each session and day. Only scores of the dimension's latest method are
-- counted, or a change of method could pass for a fall. So could marks, which are ignored.
with of_dimension as (
    select *, arg_max(source, occurred_at) filter (occurred_at::date <= current_date) over () as latest_source,
    from internal.offline_scores
    where dimension = $dimension
),

counted as (
    select * from of_dimension where source = latest_source and turn_id is not null
),

examined as (
    select turn_id from turns where exists (from counted where source = 'structural')
    union
    select turn_id from judge_verdicts where exists (from counted where source = 'judge')
    union
    select turn_id from internal.offline_scores
    where source = 'legacy' and exists (from counted where source = 'legacy')
)

select
    turns.session_id,
    started_at::date as day,
    count(*) as turns,
    count(*) filter (turn_id in (select unnest($uses::varchar[]))) as uses,
    count(*) filter (turn_id in (select turn_id from examined)) as examined,
    count(score) as applicable,
    count(*) filter (score = 0) as leaks,
    coalesce(sum(1 / sampling_probability), 0) as weighted_applicable,
    coalesce(sum((1 - score) / sampling_probability), 0) as weighted_leaks,
from turns
semi join sessions on turns.session_id = sessions.session_id and agent = 'claude-code'
left join counted using (turn_id)
where status = 'finished' and day between $first_day and $last_day
group by turns.session_id, day
