description: >-
  One row per promoted phrase and period: each week from four before its promotion, and all before and all
  after.
mode: rebuilt
columns:
  phrase_id: {type: varchar, about: The phrase., references: blocklist_phrases}
  period: {type: varchar, about: What the row covers., values: [week, before, after]}
  week: {type: integer, about: "Week 0 starts on the day of the promotion. Null for `before` and `after`."}
  first_day: {type: date, about: The period's first day.}
  turns: {type: integer, about: Finished turns., at_least: 0}
  uses: {type: integer, about: Those whose prose holds the phrase., at_least: 0}
  use_rate: {type: double, about: Uses over turns., at_least: 0, at_most: 1}
  use_rate_low: {type: double, about: The low end of its 95% interval.}
  use_rate_high: {type: double, about: The high end.}
  examined: {type: integer, about: "Turns that the dimension's detector or judge looked at.", at_least: 0}
  applicable: {type: integer, about: Those that it applied to., at_least: 0}
  leaks: {type: integer, about: Those that leaked., at_least: 0}
  leak_rate: {type: double, about: "Leaks over applicable, weighted where turns were sampled.", at_least: 0, at_most: 1}
  leak_rate_low: {type: double, about: The low end of its 95% interval.}
  leak_rate_high: {type: double, about: The high end.}
