with days_turns as (
    select turn_id, session_id from turns where started_at::date = $day
),

-- A turn that we never saw is known by its imported scores.
imported_turns as (
    select distinct session_id, occurred_at from scores where turn_id is null and occurred_at::date = $day
),

loops as (
    select rounds, output_tokens from rework_loops where last_turn_id in (select turn_id from days_turns)
),

alerts as (
    select kind from spiral_alerts
    semi join days_turns using (turn_id)
    anti join (from internal.rulings where kind = 'spiral' and ruling = 'dismissed') using (turn_id)
),

prompts as (
    select text is not null as is_injected from injections where occurred_at::date = $day
    union all
    select (details ->> 'injected') = 'true' from legacy_events where kind = 'injection' and occurred_at::date = $day
),

said as (
    select kind, is_delivered from nudges where occurred_at::date = $day and kind != 'constitution'
),

health as (
    select health from call_health where turn_id in (select turn_id from days_turns)
),

calls as (
    select cost_usd, called_at::date as day,
    from model_calls
    where called_at::date between date_trunc('month', $day) and $day and purpose is distinct from 'audit'
)

select
    (select count(*) from days_turns) + (select count(*) from imported_turns) as turns,
    (select count(distinct session_id) from (select session_id from days_turns union select session_id from imported_turns))
        as sessions,
    (select count(distinct turn_id) from scores where occurred_at::date = $day)
    + (select count(*) from imported_turns) as scored_turns,
    (select count(*) from corrections where occurred_at::date = $day) as corrections,
    (select count(*) from loops) as rework_loops,
    (select coalesce(sum(output_tokens), 0) from loops) as rework_tokens,
    (select coalesce(histogram(kind), map {}) from alerts) as spirals,
    (select count(*) from prompts) as prompts_seen,
    (select count(*) filter (is_injected) from prompts) as prompts_injected,
    (select coalesce(histogram(kind), map {}) from said) as nudges,
    (select count(*) filter (is_delivered) from said) as nudges_delivered,
    (select avg(health) from health) as mean_health,
    (select min(health) from health) as lowest_health,
    (select count(*) filter (day = $day) from calls) as model_calls,
    (select coalesce(sum(cost_usd) filter (day = $day), 0) from calls) as spent_usd,
    (select coalesce(sum(cost_usd), 0) from calls) as spent_in_month_usd,
