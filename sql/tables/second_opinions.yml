description: One row per judged turn, with the judge's view beside the offline detectors'. It changes no score.
group: judge
build: whole
depends_on: [journal, offline_scores, correction_readings]
key: [turn_id]
columns:
  turn_id: {type: varchar, about: The turn., references: turns}
  version: {type: varchar, about: "The judge's version, as in `judge_verdicts`."}
  judge_claim: {type: varchar, about: The judge's view of the reply., values: [none, supported, unsupported]}
  detector_claim: {type: varchar, about: The detector's., values: [none, supported, unsupported]}
  is_correction_by_judge: {type: boolean, about: Whether the judge takes the prompt for a correction.}
  is_correction_by_detector: {type: boolean, about: Whether the detector does.}
