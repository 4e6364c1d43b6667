delete from score_observations where source = 'judge' and session_id in (select session_id from pending);

insert into score_observations by name
select
    turn_id,
    turns.session_id,
    dimension,
    score,
    'judge' as source,
    'blocker_' || blocker as reason,
    if(
        score = 0,
        concat(
            if(quote is null, 'The judge misquoted the turn. ', if(is_quote_prose, '', 'The call: ' || quote || '. ')),
            coalesce('The judge suggests: ' || better_phrasing, 'The judge suggested nothing.')
        ),
        'The judge found no fault.'
    ) as evidence,
    -- A call's line may hold tool output, which must never be injected.
    if(is_quote_prose, quote, null) as quote,
    turns.started_at as occurred_at,
    version,
    judged_at as scored_at,
    sampling_probability,
from judge_verdicts
inner join turns using (turn_id)
where score is not null and turns.session_id in (select session_id from pending)
