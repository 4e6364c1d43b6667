description: >-
  One row per turn and dimension that applies to it: the observation that counts. A turn with no row was
  not scored, which is not a pass. An imported score that matches no turn has a row too.
group: scores
build: per_session
depends_on: [score_observations]
unique: [turn_id, dimension]
columns_from: score_observations
