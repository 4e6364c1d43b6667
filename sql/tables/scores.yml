description: >-
  One row per turn and dimension that applies to it: the observation that counts. A turn with no row was
  not scored, which is not a pass.
group: scores
build: per_session
depends_on: [score_observations]
key: [turn_id, dimension]
columns_from: score_observations
