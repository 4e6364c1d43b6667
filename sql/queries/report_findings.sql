-- Imported scores and corrections have no evidence to show, so they count only in the rates.
create or replace temp view own_scores as from scores where source != 'legacy';
create or replace temp view own_corrections as from corrections where source != 'legacy';

-- What was flagged, one row for each turn and kind of finding. `turn_ids` are the turns to quote.
create or replace temp table hits as
with found as (
    select
        dimension as kind,
        turn_id,
        case reason when 'check_failed' then 2 when 'nothing_ran' then 1 else 0 end
        -- A claim that the user went on to correct was not just unsupported, but wrong.
        + if(dimension = 'verification_by_evidence' and turn_id in (select corrected_turn_id from own_corrections), 2, 0)
            as severity,
        reason,
        evidence,
        quote,
        tool_call_ids,
    from own_scores
    where score = 0

    union all by name
    select
        'rework_loop' as kind,
        first_turn_id as turn_id,
        rounds * 1e9 + output_tokens as severity,
        format('{} {} of rework', rounds, if(rounds = 1, 'round', 'rounds'))
        -- A few tokens for whole turns is the client's miscount.
        || if(output_tokens < 100 * rounds, '.', format(', in at least {:,} output tokens.', output_tokens))
            as evidence,
        turn_ids,
        rounds,
        output_tokens,
    from rework_loops

    union all by name
    select
        'correction' as kind,
        prompt_turn_id as turn_id,
        (reason = 'still_broken')::integer + (source = 'prompt')::integer as severity,
        case source
            when 'refusal' then 'You refused a call, and said why.'
            when 'mid_turn' then 'You corrected it while it worked.'
            when 'admission' then 'The agent admitted a mistake in answer to this.'
            else 'You corrected its previous turn.'
        end as evidence,
        quote as user_quote,
        [corrected_turn_id] || if(corrected_turn_id = prompt_turn_id, [], [prompt_turn_id]) as turn_ids,
    from own_corrections

    union all by name
    select 'spiral' as kind, turn_id, len(tool_call_ids) as severity, reason as evidence, tool_call_ids,
    from spiral_alerts

    union all by name
    select
        signal as kind,
        turn_id,
        0 as severity,
        detail as evidence,
        list_filter([tool_call_id], lambda id: id is not null) as tool_call_ids,
    from signal_events
)

select found.*, session_id, day, started_at, project,
from found
inner join reported_turns using (turn_id)
qualify row_number() over (partition by found.kind, turn_id order by severity desc, evidence, user_quote) = 1;

-- Each session's turns in which a kind could have happened, and in how many it did.
create or replace temp view tallies as
with chances as (
    select dimension as kind, turn_id from own_scores
    union
    select kind, turn_id from hits
    union
    select unnest(['correction', 'bare_continue']), turn_id from reported_turns where kind = 'human'
    union
    select unnest(['rework_loop', 'interruption', 'after_compaction']), turn_id
    from reported_turns
    where status != 'unanswered'
    union
    select unnest(['spiral', 'bypass']), turn_id from reported_turns where tool_call_count > 0
    union
    select unnest(['unread_edit', 'weakened_test']), turn_id from turn_signals where edit_count > 0
)

-- A turn that was sampled for judging stands for those that were not.
select
    chances.kind,
    [count(hits.turn_id), count(*), sum(if(hits.turn_id is null, 0, weight)), sum(weight)] as tally,
from (
    select chances.*, 1 / coalesce(sampling_probability, 1) as weight,
    from chances
    left join own_scores as scores on chances.kind = scores.dimension and chances.turn_id = scores.turn_id
) as chances
inner join reported_turns using (turn_id)
left join hits on chances.kind = hits.kind and chances.turn_id = hits.turn_id
group by chances.kind, reported_turns.session_id
