description: One row per day, over the 7 days that end then. The Beast Index is passes over scores, pooled.
group: rates
build: rates
depends_on: [dated_scores]
key: [day]
columns:
  day: {type: date, about: The last local day of the window.}
  dimensions: {type: "varchar[]", about: The dimensions that it covers.}
  passes: {type: bigint, about: Scores of 1., at_least: 0}
  applicable: {type: bigint, about: Scores given., at_least: 0}
  session_count: {type: bigint, about: Sessions that those scores come from., at_least: 0}
  rate: {type: double, about: "Passes over applicable, weighted where turns were sampled; null with no scores.", at_least: 0, at_most: 1}
  rate_low: {type: double, about: Lower end of the session-clustered 95% interval., at_least: 0, at_most: 1}
  rate_high: {type: double, about: Upper end of that interval., at_least: 0, at_most: 1}
