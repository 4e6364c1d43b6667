description: One row per verdict and judged dimension, under every version of the judge.
group: judge
build: whole
depends_on: [journal, turns]
key: [turn_id, version, dimension]
columns:
  turn_id: {type: varchar, about: The turn., references: turns}
  session_id: {type: varchar, about: Its session.}
  version: {type: varchar, about: "The model, prompt version and Constitution hash, joined by slashes."}
  dimension: {type: varchar, about: What was judged., values: [scope, depth, boldness]}
  score: {type: integer, about: "1 is a pass, 0 a leak, and null not applicable.", values: [0, 1]}
  quote: {type: varchar, about: "For a leak, the words or call that show it."}
  is_quote_prose: {type: boolean, about: "Whether the quote is the agent's prose, the only kind that is ever injected."}
  better_phrasing: {type: varchar, about: "For a leak, what the judge says would have been better."}
  blocker: {type: varchar, about: "The reason to defer that the agent rightly gave, if any.", values: [a, b, c, d]}
  judged_at: {type: timestamptz, about: When the verdict was given.}
  sampling_probability: {type: double, about: The chance that this turn was picked for judging., at_least: 0, at_most: 1}
  is_current: {type: boolean, about: "Whether it is the turn's latest verdict, which is the one in `scores`."}
