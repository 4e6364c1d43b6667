description: >-
  One row per dimension and version of its detector or judge: how it compares with your randomly drawn labels.
  A figure that the labels cannot yet support is null.
group: judge
build: calibration
depends_on: [versioned_scores, labels]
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
