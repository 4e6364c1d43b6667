/*
description: One row per turn, question and version that you have answered, in `beast review` or a CSV. The last answer counts.
mode: rebuilt
key: [turn_id, dimension, version]
columns:
  turn_id: {type: varchar, about: "The turn. For a correction, the one with your words.", references: turns}
  session_id: {type: varchar, about: Its session.}
  dimension: {type: varchar, about: "The dimension asked about, or `correction`."}
  label: {type: varchar, about: "Whether it leaked, or was a correction.", values: ["yes", "no", skip]}
  about: {type: varchar, about: "For a confirmed correction, the dimension that it concerned, if you said."}
  version: {type: varchar, about: "The version of the detector or judge that it was drawn under; `none` for a correction."}
  sampling_probability:
    {type: double, about: "The share of its stratum that had been drawn; null if it was not drawn at random.", at_least: 0, at_most: 1}
  labelled_at: {type: timestamptz, about: When you answered.}
*/
-- An undo is a row with no label.
with latest as (
    select
        turn_id,
        body ->> 'dimension' as dimension,
        body ->> 'label' as label,
        body ->> 'about' as about,
        coalesce(body ->> 'version', 'none') as version,
        try_cast(body ->> 'probability' as double) as sampling_probability,
        occurred_at as labelled_at,
    from internal.journal
    where type = 'label'
    qualify row_number() over (partition by turn_id, dimension, version order by occurred_at desc, id) = 1
)

select latest.*, turns.session_id,
from latest
inner join turns using (turn_id)
where label is not null and dimension is not null
