-- Imported scores and corrections have no evidence to show, so they count only in the rates.
create or replace temp view own_scores as from scores where source != 'legacy';
create or replace temp view own_corrections as from corrections where source != 'legacy';

-- What was flagged, one row for each turn and kind of finding. `turn_ids` are the turns to quote.
create or replace temp table hits as
with found as (
    select
        coalesce(dimension, kind) as kind,
        flags.kind as flag_kind,
        flag_id,
        verdict,
        source,
        turn_id,
        case flags.kind
            -- A loop that refuted a claim of success is surely rework. Others may be a change of mind.
            when 'rework_loop' then coalesce((claim_count > 0)::integer * 1e12 + rounds * 1e9 + output_tokens, 0)
            when 'correction' then (reason = 'still_broken')::integer + (correction_source = 'prompt')::integer
            when 'spiral' then len(tool_call_ids)
            -- A claim that the user went on to correct was not just unsupported, but wrong.
            when 'unchecked_claim' then (turn_id in (select corrected_turn_id from own_corrections))::integer
            else 0
        end + 2 * seriousness + coalesce(flags.confidence, 0) as severity,
        if(dimension is null, null, reason) as reason,
        evidence,
        if(flags.kind = 'correction', null, quote) as quote,
        if(flags.kind = 'correction', quote, null) as user_quote,
        flags.turn_ids,
        tool_call_id,
        tool_call_ids,
        correction_source,
        rounds,
        output_tokens,
    from flags
    left join rework_loops on flags.kind = 'rework_loop' and subject_id = loop_id
    where source != 'legacy' and verdict is distinct from 'dismissed'

    -- Background, which is not held against the agent.
    union all by name
    select
        signal as kind,
        turn_id,
        0 as severity,
        detail as evidence,
        tool_call_id,
        list_filter([tool_call_id], lambda id: id is not null) as tool_call_ids,
    from signal_events
    where signal in ('interruption', 'bare_continue', 'after_compaction')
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
