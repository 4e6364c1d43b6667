-- Each session's tally of each metric, as models/changes/series.py takes it.
with chosen as (
    select *,
    from (
        select
            turn_id,
            session_id,
            position,
            kind,
            status,
            tool_call_count,
            output_tokens,
            model,
            client_version,
            project,
            -- A script's sessions are as unlike a person's as another agent's are.
            agent || if(entrypoint like 'sdk%', ' sdk', '') as agent,
            turns.started_at::date as day,
        from turns
        inner join sessions using (session_id)
    )
    where day between $first_day and $last_day and ($projects = [] or list_contains($projects, project))
),

answered as (
    select * from chosen where status != 'unanswered'
),

-- Some client versions write a response before its tokens are counted. No real call takes under ten tokens,
-- and no real token is ten characters long.
miscounted as (
    select session_id,
    from messages
    group by session_id
    having avg((
        stop_reason is null and output_tokens < 10 * tool_call_count + coalesce(strlen(text), 0) / 10
    )::integer) > 0.05
),

-- A row stands for `n` observations, each of `value`.
signals as (
    -- A session's first prompt has nothing to correct, and its last turn cannot be sent back. Counting them
    -- would make shorter sessions look like better ones.
    select
        'corrections' as metric,
        turn_id,
        exists(from internal.correction_readings where prompt_turn_id = chosen.turn_id and is_flagged)::double
            as value,
        1 as n,
    from chosen
    where kind = 'human'
    qualify row_number() over (partition by session_id order by position) > 1

    union all
    select
        'rework_loops',
        turn_id,
        exists(from internal.rework_chains where first_turn_id = answered.turn_id and is_offline)::double,
        1,
    from answered
    qualify row_number() over (partition by session_id order by position desc) > 1

    union all
    select 'spirals', turn_id, exists(from spiral_alerts where turn_id = chosen.turn_id)::double, 1,
    from chosen
    where tool_call_count > 0

    union all
    select 'reads_per_edit', turn_id, unnest([1, 0]), unnest([read_count, edit_count]), from turn_signals

    union all
    select 'unread_edits', turn_id, (unread_edit_count > 0)::double, 1,
    from turn_signals
    where edit_count + unread_edit_count > 0

    union all
    select 'interruptions', turn_id, (interruption_count > 0)::double, 1,
    from answered
    inner join turn_signals using (turn_id)

    union all
    select 'tool_errors', turn_id, (outcome = 'failed')::double, 1, from tool_calls where outcome in ('ok', 'failed')

    union all
    select 'tokens_per_turn', turn_id, ln(greatest(output_tokens, 1)), 1,
    from chosen
    anti join miscounted using (session_id)
    where status = 'finished' and output_tokens > 0
),

dated_scores as (
    select
        offline_scores.*, occurred_at::date as day, 1 / sampling_probability as weight, project, model, client_version,
    from internal.offline_scores
    left join turns using (turn_id)
    left join sessions on offline_scores.session_id = sessions.session_id
),

observations as (
    select
        metric,
        session_id,
        day,
        project,
        agent,
        model,
        client_version,
        '' as method,
        value,
        if(metric = 'tokens_per_turn', output_tokens, value * n) as hits,
        n,
        1.0 as weight,
    from signals
    inner join chosen using (turn_id)
    where n > 0

    union all by name
    select
        dimension as metric,
        -- Imported scores with no session are taken a day at a time.
        coalesce(nullif(session_id, 'unknown'), day::varchar) as session_id,
        day,
        dated_scores.project,
        agents.agent,
        dated_scores.model,
        dated_scores.client_version,
        -- An imported score that matches a turn counts only where we gave none, which is another population.
        concat_ws('/', source, version, turn_id is null) as method,
        1 - score as value,
        1 - score as hits,
        1 as n,
        coalesce(weight, 1) as weight,
    from dated_scores
    left join (select distinct session_id, agent from chosen) as agents using (session_id)
    where day between $first_day and $last_day and ($projects = [] or list_contains($projects, project))
)

select
    metric,
    case $by when 'model' then model when 'version' then client_version end as group_name,
    min(day) - date '0001-01-01' + 1 as first_day,
    coalesce(min(project), ''),
    coalesce(min(agent), ''),
    method,
    sum(hits)::double,
    sum(n)::bigint,
    -- Decimals add up the same in any order.
    round(sum((n * weight)::decimal(30, 14)) ^ 2 / sum((n * weight ^ 2)::decimal(30, 14)), 9),
    round(sum((n * weight * value)::decimal(30, 14)) / sum((n * weight)::decimal(30, 14)), 12),
    round(sum((n * weight * value ^ 2)::decimal(30, 14)) / sum((n * weight)::decimal(30, 14)), 12),
from observations
group by metric, session_id, method, group_name
order by first_day, session_id, metric, method, group_name
