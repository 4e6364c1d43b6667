description: >-
  How many of the turns that you corrected had been flagged. It estimates recall alone: a turn that you did not
  correct may still have leaked.
group: judge
build: whole
depends_on: [correction_readings, offline_scores, judge_verdicts, labels]
key: [dimension]
columns:
  dimension:
    type: varchar
    about: >-
      `any` for a leak on any dimension, and `judge` for one on a judged dimension. Otherwise the corrections
      known to concern that dimension: by your word, or because they report a fault after a claim of success.
  corrected: {type: bigint, about: Corrected turns that were audited. Corrections that you rejected are left out., at_least: 0}
  caught: {type: bigint, about: Those that were flagged., at_least: 0}
  unaudited: {type: bigint, about: Corrected turns that have no score or verdict to compare., at_least: 0}
  audited: {type: bigint, about: "All audited turns, corrected or not.", at_least: 0}
  flagged_share: {type: double, about: "The share of those that were flagged, which is what luck would catch.", at_least: 0, at_most: 1}
  missed_turn_ids: {type: "varchar[]", about: "The corrected turns that were not flagged, the latest first."}
