description: One row per turn, question and version that you have answered, in `beast review` or a CSV. The last answer counts.
group: judge
build: whole
depends_on: [journal, turns]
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
