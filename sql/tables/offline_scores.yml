description: >-
  `scores` before your marks and the judge's decisions on uncertain turns. Trials, change detection and
  accuracy figures read this, because marks are not blind and the judge comes and goes.
group: scores
is_internal: true
build: view
depends_on: [score_observations, judge_verdicts]
