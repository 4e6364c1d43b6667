description: One row per chain and transition that was seen. Each agent's calls in a session are one sequence.
mode: rebuilt
key: [alphabet, unit, chain_order, earlier_state, state, next_state]
columns:
  alphabet: {type: varchar, about: "Whether states are tools or modes. Tools past the 40 commonest are `(other)`.", values: [tool, mode]}
  unit: {type: varchar, about: "Whether a step is one call, or a whole run of calls in one state.", values: [call, run]}
  chain_order: {type: integer, about: "How many states it looks back: 1 or 2."}
  earlier_state: {type: varchar, about: "The state before `state`; empty at order 1."}
  state: {type: varchar, about: "The latest state; `(start)` before the first."}
  next_state: {type: varchar, about: The state that followed.}
  transition_count: {type: bigint, about: How often.}
  probability: {type: double, about: "Smoothed, so a little is left for transitions that have no row.", at_least: 0, at_most: 1}
