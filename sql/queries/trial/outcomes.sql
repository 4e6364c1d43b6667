-- Each session's outcomes from its first moment in the temporary table `moments`, up to which the arms
-- were alike. Each is an amount, and what it is counted over.
with firsts as (
    select
        session_id,
        min(occurred_at) as occurred_at,
        arg_min_null(turn_id, occurred_at) as turn_id,
        count(*) - 1 as repeats,
    from moments
    group by session_id
),

starts as (
    select firsts.session_id, coalesce(named.position, running.position, 0) as first_position,
    from firsts
    left join turns as named using (turn_id)
    asof left join turns as running
        on firsts.session_id = running.session_id and firsts.occurred_at >= running.started_at
),

counted as (
    select turns.*, kind in ('human', 'command', 'plan') as is_human,
    from turns
    inner join starts using (session_id)
    where position >= first_position and epoch(started_at) <= $until
),

leaks as (
    select turn_id, sum(1 / sampling_probability) as leaks,
    from internal.offline_scores
    where score = 0 and source != 'legacy' and dimension in (select unnest($dimensions::varchar[]))
    group by turn_id
),

corrected as (
    select corrected_turn_id as turn_id, count(*) as corrections,
    from internal.correction_readings
    where is_flagged
    group by all
),

closed as (
    select session_id from hook_events where event = 'SessionEnd'
    union
    select session_id from sessions where epoch(ended_at) < $until - 3600
),

per_turn as (
    select
        session_id,
        count(*) filter (is_human) as human_turns,
        coalesce(sum(leaks), 0) as leaks,
        coalesce(sum(corrections), 0) as corrections,
        sum(output_tokens) as tokens,
        coalesce(sum(interruption_count), 0) as interruptions,
        arg_max(status, position) filter (status != 'unanswered') in ('interrupted', 'unfinished') as is_cut_off,
    from counted
    left join leaks using (turn_id)
    left join corrected using (turn_id)
    left join (select turn_id, interruption_count from turn_signals) using (turn_id)
    group by session_id
),

calls as (
    select
        tool_call_id,
        session_id,
        turn_id,
        bool_or(outcome = 'ok') over next_calls as has_success,
        bool_or(tool_call_id in (select tool_call_id from spiral_alerts)) over next_calls as has_alert,
        count(*) over next_calls as calls_after,
    from tool_calls
    where session_id in (select session_id from moments where tool_call_id is not null)
    window next_calls as (
        partition by session_id, turn_id, agent_id order by position, tool_call_id rows between 1 following and 12 following
    )
),

-- A nudge whose 12 calls are still to come has no outcome yet.
recoveries as (
    select
        moments.session_id,
        count(*) as nudges,
        count(*) filter (has_success is not true or has_alert or (calls_after < 12 and status = 'interrupted'))
            as unrecovered,
    from moments
    inner join calls using (tool_call_id)
    inner join counted on calls.turn_id = counted.turn_id
    where calls_after = 12 or status != 'unfinished' or moments.session_id in (from closed)
    group by moments.session_id
)

select
    session_id,
    [coalesce(unrecovered, 0), coalesce(nudges, 0)]::double[] as unrecovered,
    [repeats, human_turns]::double[] as repeats,
    [leaks, human_turns]::double[] as leaks,
    [corrections, human_turns]::double[] as corrections,
    [tokens, human_turns]::double[] as tokens,
    [interruptions, human_turns]::double[] as interruptions,
    if(session_id in (from closed), [(is_cut_off is true)::integer, 1], [0, 0])::double[] as abandoned,
from per_turn
inner join firsts using (session_id)
left join recoveries using (session_id)
