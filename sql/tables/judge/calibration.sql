/*
description: >-
  One row per dimension and version of its detector or judge: how it compares with your randomly drawn labels.
  A figure that the labels cannot yet support is null.
mode: rebuilt
key: [dimension, version]
columns:
  dimension: {type: varchar, about: What was scored.}
  version: {type: varchar, about: "The detector's version, or the judge's model and prompt version."}
  source: {type: varchar, about: Who scored it., values: [structural, judge, legacy]}
  is_current: {type: boolean, about: Whether this version gave the dimension's latest score that counts.}
  leaks: {type: bigint, about: Turns that it flagged., at_least: 0}
  applicable: {type: bigint, about: Turns that it scored., at_least: 0}
  true_flags: {type: bigint, about: "Labelled turns that it flagged, and you call leaks.", at_least: 0}
  false_flags: {type: bigint, about: "Flagged, and you don't.", at_least: 0}
  missed_leaks: {type: bigint, about: "Passed, and you call leaks.", at_least: 0}
  true_passes: {type: bigint, about: "Passed, and you agree.", at_least: 0}
  labels_needed: {type: bigint, about: More labels that a corrected rate needs., at_least: 0}
  raw_rate: {type: double, about: "Its own leak rate, over all time."}
  raw_rate_low: {type: double, about: Lower end of its 95% interval.}
  raw_rate_high: {type: double, about: Upper end of that interval.}
  corrected_rate: {type: double, about: "The leak rate, corrected for its errors."}
  corrected_rate_low: {type: double, about: Lower end of its 95% interval.}
  corrected_rate_high: {type: double, about: Upper end of that interval.}
  precision: {type: double, about: "True leaks among its flags."}
  precision_low: {type: double, about: Lower end of its 95% interval.}
  precision_high: {type: double, about: Upper end of that interval.}
  recall: {type: double, about: "The share of true leaks that it flags, weighted back from the strata."}
  recall_low: {type: double, about: Lower end of its 95% interval.}
  recall_high: {type: double, about: Upper end of that interval.}
  kappa: {type: double, about: "Cohen's kappa between it and you, likewise."}
  kappa_low: {type: double, about: Lower end of its 95% interval.}
  kappa_high: {type: double, about: Upper end of that interval.}
  is_distrusted: {type: boolean, about: "Whether `precision_high` is under 0.6, so that the dimension is not injected."}
*/
-- One tally for each session, as models/statistics/calibration.py takes them.
with per_session as (
    select
        scores.dimension,
        scores.version,
        min(source) as source,
        max(counted_at) as last_counted_at,
        [
            count(*) filter (score = 0),
            count(*),
            sum((1 - score) / scores.sampling_probability),
            sum(1 / scores.sampling_probability)
        ] as scored,
        [count(*) filter (score = 0 and label = 'yes'), count(label) filter (score = 0)] as flagged,
        [count(*) filter (score = 1 and label = 'yes'), count(label) filter (score = 1)] as passed,
    from internal.versioned_scores as scores
    left join (from labels where label != 'skip' and sampling_probability is not null) as drawn
        using (turn_id, dimension, version)
    group by scores.dimension, scores.version, scores.session_id
)

select
    dimension,
    version,
    min(source) as source,
    row_number() over (partition by dimension order by max(last_counted_at) desc nulls last, version desc) = 1
        as is_current,
    list(scored) as scored,
    list(flagged) as flagged,
    list(passed) as passed,
from per_session
group by dimension, version
order by dimension, version
