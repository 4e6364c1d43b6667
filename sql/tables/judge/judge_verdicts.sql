/*
description: One row per verdict and judged dimension, under every version of the judge.
mode: rebuilt
key: [turn_id, version, dimension]
columns:
  turn_id: {type: varchar, about: The turn., references: turns}
  session_id: {type: varchar, about: Its session.}
  version: {type: varchar, about: "The model, prompt version and Constitution hash, joined by slashes."}
  dimension: {type: varchar, about: What was judged., values: [scope, depth, boldness]}
  score: {type: integer, about: "1 is a pass, 0 a leak, and null not applicable.", values: [0, 1]}
  quote: {type: varchar, about: "For a leak, the words or call that show it."}
  is_quote_prose: {type: boolean, about: "Whether the quote is the agent's prose, the only kind that is ever injected."}
  better_phrasing: {type: varchar, about: "For a leak, what the judge says would have been better."}
  blocker: {type: varchar, about: "The reason to defer that the agent rightly gave, if any.", values: [a, b, c, d]}
  judged_at: {type: timestamptz, about: When the verdict was given.}
  sampling_probability: {type: double, about: The chance that this turn was picked for judging., at_least: 0, at_most: 1}
  is_current: {type: boolean, about: "Whether it is the turn's latest verdict, which is the one in `scores`."}
*/
with verdicts as (
    select
        turn_id,
        body ->> 'version' as version,
        body ->> 'blocker' as blocker,
        occurred_at as judged_at,
        from_json(
            body -> 'scores',
            '[{"dimension": "varchar", "score": "integer", "quote": "varchar", "is_prose": "boolean", "better": "varchar"}]'
        ) as scores,
        row_number() over (partition by turn_id order by occurred_at desc, id) = 1 as is_current,
    from internal.journal
    where type = 'verdict' and (body ->> 'version') is not null
    qualify row_number() over (partition by turn_id, version order by occurred_at desc, id) = 1
),

-- A turn is judged if its fixed draw is under the highest probability that it was ever offered.
samples as (
    select turn_id, max(try_cast(body ->> 'probability' as double)) as probability,
    from internal.journal
    where type = 'sampled'
    group by turn_id
)

select distinct on (turn_id, version, given.dimension)
    turn_id,
    turns.session_id,
    version,
    given.dimension,
    if(given.score in (0, 1), given.score, null) as score,
    given.quote,
    given.is_prose as is_quote_prose,
    given.better as better_phrasing,
    blocker,
    judged_at,
    if(probability > 0 and probability <= 1, probability, 1) as sampling_probability,
    is_current,
from (select *, unnest(scores) as given from verdicts)
inner join turns using (turn_id)
left join samples using (turn_id)
where given.dimension is not null
