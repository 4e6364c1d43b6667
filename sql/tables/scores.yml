description: >-
  One row per turn and dimension that applies to it: the score that counts, after your marks and the judge's
  decisions on uncertain turns. A turn with no row was not scored, which is not a pass. An imported score that
  matches no turn has a row too.
group: scores
build: per_session
depends_on: [offline_scores, rulings, claim_readings, handbacks]
unique: [turn_id, dimension]
columns_from: score_observations
